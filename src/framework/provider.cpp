// The C++ provider of docs/protocol.md: runs what the tool's worker asks for, and sends facts.
#include "error_log.h"
#include "flags.h"
#include "results.h"
#include "run_modes.h"
#include "session.h"

#include <atomic>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <utility>

namespace gdextest::detail {
namespace {

std::string tags_json(const TestCase &test) {
    std::vector<std::string> tags;
    uint32_t bit = 1;
    for (const char *name : {"unit", "integration", "async", "slow", "flaky"}) {
        if (test.tags & bit) {
            tags.push_back(json_string(name));
        }
        bit <<= 1;
    }
    for (const std::string &tag : test.traits.tags) {
        tags.push_back(json_string(tag));
    }
    return json_array(tags);
}

JsonObject timings_json(const Measurement &measurement) {
    std::vector<std::string> samples;
    for (const double sample_ms : measurement.samples_ms) {
        // In whole femtoseconds, because printing a fraction would follow the locale.
        samples.push_back(std::to_string(std::llround(sample_ms * 1e12)) + "e-12");
    }
    JsonObject json;
    json.text("label", measurement.label)
        .json("samples_ms", json_array(samples))
        .number("iterations", measurement.calls);
    return json;
}

class Provider : public ErrorLog {
public:
    explicit Provider(void *host_node) : session_(host_node) {}

    EngineValue dispatch(const std::string &method, const EngineValue &argument) {
        if (method == "attach") {
            attach(argument);
            // True makes the worker send `open` and `close` around each suite.
            return !TestRegistry::instance().hooks().empty();
        } else if (method == "open") {
            open_hooks_ = session_.hooks_of(argument.to_string());
            return open_hooks_ && report_if_ended(start(open_hooks_->before_all));
        } else if (method == "close") {
            return open_hooks_ && report_if_ended(start(std::exchange(open_hooks_, nullptr)->after_all));
        } else if (method == "list") {
            return list();
        } else if (method == "start") {
            return report_if_ended(start(argument.to_string()));
        } else if (method == "poll") {
            return report_if_ended(session_.poll(argument.to_string() == "physics"));
        } else if (method == "cancel") {
            session_.cancel();
        } else if (method == "finish" && argument.to_string() == "tests") {
            finish();
        } else if (method == "finish") {
            ErrorLog::current = nullptr;
            // A thread that is still at work may yet use its test's context.
            is_detached_ = worker_.call("has_busy_thread").to_bool();
            if (!is_detached_) {
                delete this;
            }
        }
        return {};
    }

    int64_t count() override { return worker_.call("error_count").to_int(); }

    int64_t claim(int64_t since, const std::string &text) override {
        return worker_.call("claim_errors", since, text).to_int();
    }

private:
    void attach(const EngineValue &worker) {
        worker_ = worker;
        ErrorLog::current = this;
        const EngineValue options = EngineValue::singleton("ClassDB").call("class_call_static", "JSON", "parse_string",
                                                                           worker.call("options_json"));
        const auto read = [&](const char *key, int &budget) {
            const int64_t value = options.call("get", key, budget).to_int();
            budget = static_cast<int>(value < INT32_MAX ? value : INT32_MAX);
        };
        read("timeout_ms", runtime_config().timeout_ms);
        read("isolate_timeout_sec", runtime_config().isolate_timeout_sec);
        read("flaky_retries", runtime_config().flaky_retries);
        tool_budget_sec_ = runtime_config().isolate_timeout_sec;
        session_.has_fixed_clock = options.call("get", "clock", "").to_string() == "fixed";
        // Budgets on the command line win.
        read_flags();
    }

    std::string list() {
        std::vector<std::string> items;
        for (const ListedTest &test : session_.tests()) {
            JsonObject item;
            item.text("key", key_of(items.size())).text("suite", test.suite).text("name", test.name);
            item.text("file", test.file).number("line", test.line).json("tags", tags_json(test));
            item.json("async", test.async_fn ? "true" : "false").text_if_any("isolation", test.traits.isolation);
            item.text_if_any("clock", test.traits.clock).text_if_any("serial", test.traits.serial);
            item.text_if_any("display", test.traits.display).text_if_any("skip", test.skip);
            item.json("bench", test.traits.is_benchmark ? "true" : "false");
            if (test.traits.timeout_ms > 0) {
                item.number("timeout_ms", test.traits.timeout_ms);
            }
            items.push_back(item.str());
        }
        return json_array(items);
    }

    /// The position tells apart tests that share an id. The id shows if this engine has other cases.
    std::string key_of(size_t position) { return std::to_string(position) + ":" + session_.tests()[position].id(); }

    bool start(const std::string &key) {
        const auto position = static_cast<size_t>(std::strtoull(key.c_str(), nullptr, 10));
        const bool is_known = position < session_.tests().size() && json_string(key_of(position)) == json_string(key);
        if (!is_known) {
            unknown_test_.defect =
                "this engine lists other tests than the first did: every table must be the same each time";
        }
        return start(is_known ? session_.tests()[position] : unknown_test_);
    }

    bool start(const ListedTest &test) {
        // The tool enforces its timeout from outside. Only one that a test has changed is enforced here.
        const auto budget_ms = [this] {
            const int budget_sec = runtime_config().isolate_timeout_sec;
            return budget_sec == tool_budget_sec_ ? 0 : budget_sec * int64_t{1000};
        };
        return session_.start(test, budget_ms, [this](const Failure &failure, bool) { send_failure(failure); });
    }

    /// Returns `is_running`, which is the answer that the worker waits for.
    bool report_if_ended(bool is_running) {
        if (!is_running) {
            const TestContext &ctx = session_.context();
            if (ctx.skipped()) {
                send("skip", JsonObject().text("reason", ctx.skip_reason()));
            }
            for (const Measurement &measurement : ctx.measurements()) {
                send("timings", timings_json(measurement));
            }
            send("assertions", JsonObject().number("count", ctx.assertion_count()));
        }
        // What the test printed belongs to its own piece of the output.
        std::fflush(stdout);
        return is_running;
    }

    void finish() {
        session_.cancel();
        if (const std::string problem = shut_down_host(); !problem.empty()) {
            send_failure({"", 0, problem});
        }
    }

    void send_failure(const Failure &failure) {
        if (is_detached_) {
            // The worker is gone, so a crash is the one way left to fail the run.
            std::fprintf(stderr, "%s:%d: %s\n", failure.file.c_str(), failure.line, failure.message.c_str());
            std::abort();
        }
        send("failure", failure_json(failure).json("crashed", failure.crashed ? "true" : "false"));
    }

    void send(const char *fact, JsonObject fields) { worker_.call("report_json", fields.text("fact", fact).str()); }

    Session session_;
    EngineValue worker_;
    const SuiteHooks *open_hooks_ = nullptr;
    ListedTest unknown_test_{{"", "", nullptr, nullptr, 0, "", 0}};
    int tool_budget_sec_ = 0;
    std::atomic<bool> is_detached_ = false;
};

} // namespace

void publish_provider(void *host_node) {
    if (const Flags flags = read_flags(); !flags.error.empty()) {
        quit_with_error(host_node, "usage error: " + flags.error);
        return;
    }
    // It frees itself at the last `finish`. If the engine ends without that, its values must not be touched any more.
    auto *provider = new Provider(host_node);
    const EngineValue dispatch = EngineValue::callable([provider](const std::vector<EngineValue> &arguments) {
        return provider->dispatch(arguments.at(0).to_string(), arguments.at(1));
    });
    EngineValue::singleton("Engine").call("set_meta", "gdextest_provider_cpp", dispatch);
}

} // namespace gdextest::detail
