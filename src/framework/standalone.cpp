// `--gdextest-run` without the tool: all tests in this engine, one after another.
#include "bindings.h"
#include "connection.h"
#include "engine_logger.h"
#include "flags.h"
#include "results.h"
#include "run_modes.h"
#include "selection.h"
#include "session.h"
#include "text.h"

#include <cstdio>
#include <cstdlib>
#include <utility>

namespace gdextest::detail {
namespace {

/// A test that calls `exit(0)` or `quit()` must not leave a green exit code.
struct UnfinishedRun {
    ~UnfinishedRun() {
        if (!test_id.empty()) {
            print_line("gdextest: the engine ended during " + test_id);
            std::_Exit(kRed);
        }
    }

    std::string test_id;
} unfinished_run;

/// True if they were muted, in which case no logger heard of any.
bool unmute_errors() {
    const EngineValue engine = EngineValue::singleton("Engine");
    const bool were_muted = !engine.call("is_printing_error_messages").to_bool();
    engine.call("set_print_error_messages", true);
    return were_muted;
}

class StandaloneRun {
public:
    StandaloneRun(void *host_node, const Flags &flags)
        : host_node_(host_node), flags_(flags), session_(host_node), logger_(flags.allowed_errors) {}

    /// The object deletes itself when the run ends.
    void begin() {
        std::vector<const TestCase *> tests;
        for (const ListedTest &test : session_.tests()) {
            if (!test.traits.is_benchmark) {
                tests.push_back(&test);
            }
        }
        selected_ = select(tests, flags_.filter);
        if (flags_.filter.list_only) {
            print_line("# gdextest list: " + std::to_string(selected_.size()) + " tests selected");
            for (const TestCase *test : selected_) {
                print_line(static_cast<const ListedTest *>(test)->id());
            }
            return end(kGreen);
        }
        if (select(tests, {flags_.filter.patterns}).empty()) {
            print_line("gdextest: no test is selected; --gdextest-list without a filter shows them all");
            return end(kNothingSelected);
        }
        add_hooks();
        void *tree = bindings::unwrap(session_.host().call("get_tree").to_object());
        process_ = std::make_unique<Connection>(tree, "process_frame", [this](const auto &) { tick(false); });
        physics_ = std::make_unique<Connection>(tree, "physics_frame", [this](const auto &) { tick(true); });
        run_until_a_wait();
    }

private:
    const ListedTest &current() const { return *static_cast<const ListedTest *>(selected_[position_]); }

    /// Puts the hooks of a suite around each unbroken sequence of its tests.
    void add_hooks() {
        const SuiteHooks *open = nullptr;
        for (const TestCase *test : std::exchange(selected_, {})) {
            const SuiteHooks *hooks = session_.hooks_of(test->suite);
            if (open && hooks != open) {
                selected_.push_back(&open->after_all);
            }
            if (hooks && hooks != open) {
                selected_.push_back(&hooks->before_all);
            }
            open = hooks;
            selected_.push_back(test);
        }
        if (open) {
            selected_.push_back(&open->after_all);
        }
    }

    void tick(bool is_physics) {
        has_seen_frame_ = has_seen_frame_ || !is_physics;
        if (is_waiting_ && !(is_waiting_ = session_.poll(is_physics))) {
            conclude_attempt();
        }
        if (!is_waiting_ && !is_physics) {
            run_until_a_wait();
        }
    }

    void run_until_a_wait() {
        while (position_ < selected_.size()) {
            // Before the first frame, a wait for one frame would end with nothing processed.
            if (current().async_fn && !has_seen_frame_) {
                return;
            }
            if ((is_waiting_ = start_attempt())) {
                return;
            }
            conclude_attempt();
        }
        // What the tests deferred comes first, and may still fail the run.
        process_.reset();
        EngineValue::callable([this](const auto &) {
            report();
            return EngineValue();
        }).call("call_deferred");
    }

    bool start_attempt() {
        const ListedTest &test = current();
        unfinished_run.test_id = test.id();
        unmute_errors();
        if (retries_ == 0) {
            started_us_ = session_.now().wall_us;
        }
        if (flags_.shows_progress) {
            std::fprintf(stderr, "gdextest: running %s\n", test.id().c_str());
        }
        const auto budget_ms = [&test] {
            const int64_t own_budget = test.traits.timeout_ms;
            return own_budget > 0 ? own_budget : runtime_config().isolate_timeout_sec * int64_t{1000};
        };
        return session_.start(test, budget_ms, [this](const Failure &failure, bool is_late) {
            if (is_late) {
                logger_.add(failure);
            }
        });
    }

    void conclude_attempt() {
        const ListedTest &test = current();
        if (unmute_errors()) {
            logger_.add({test.file, test.line,
                         "the test ended while Engine.print_error_messages was false, which hides every error"});
        }
        Result result(test.suite, test.name, session_.context());
        for (const Failure &error : logger_.take_unexpected()) {
            result.failures.push_back(error);
        }
        if (result.is_red() && (test.tags & TAG_FLAKY) && retries_ < runtime_config().flaky_retries) {
            ++retries_;
            return;
        }
        result.retries = std::exchange(retries_, 0);
        result.duration_ms = (session_.now().wall_us - started_us_) / 1000;
        if (result.is_red() || !test.is_hook()) {
            results_.push_back(result);
        }
        ++position_;
    }

    std::string results_document() const {
        JsonObject document = results_json(results_);
        if (const Filter &filter = flags_.filter; filter.shard_count > 1) {
            JsonObject shard;
            shard.text("scheme", "shard").number("index", filter.shard_index).number("count", filter.shard_count);
            document.json("shard", shard.str());
        }
        return document.str() + "\n";
    }

    void report() {
        Result between_tests("gdextest", "(between tests)", TestContext());
        between_tests.failures = logger_.take_unexpected();
        if (between_tests.is_red()) {
            results_.push_back(between_tests);
        }
        ExitCode code = kGreen;
        for (const Result &result : results_) {
            code = result.is_red() ? kRed : code;
        }
        const std::string document = results_document();
        std::vector<std::string> unwritten;
        for (const std::string &path : flags_.json_paths) {
            if (!write_file(path, document)) {
                unwritten.push_back(path);
            }
        }
        print_summary(results_);
        for (const std::string &path : unwritten) {
            print_line("gdextest: cannot write " + path);
            code = kError;
        }
        end(code);
    }

    void end(ExitCode code) {
        if (const std::string problem = shut_down_host(); !problem.empty()) {
            print_line("gdextest: " + problem);
            code = code == kGreen ? kRed : code;
        }
        unfinished_run.test_id.clear();
        quit(host_node_, code);
        delete this;
    }

    void *host_node_;
    Flags flags_;
    Session session_;
    EngineLogger logger_;
    std::unique_ptr<Connection> process_, physics_;
    std::vector<const TestCase *> selected_;
    size_t position_ = 0;
    std::vector<Result> results_;
    bool is_waiting_ = false;
    bool has_seen_frame_ = false;
    int retries_ = 0;
    int64_t started_us_ = 0;
};

} // namespace

void run_standalone(void *host_node) {
    Flags flags = read_flags();
    for (std::string &path : flags.json_paths) {
        path = EngineValue::singleton("ProjectSettings").call("globalize_path", path).to_string();
        // A run that dies must not leave an earlier run's results behind.
        const EngineValue classes = EngineValue::singleton("ClassDB");
        if (!flags.filter.list_only && classes.call("class_call_static", "FileAccess", "file_exists", path).to_bool()) {
            classes.call("class_call_static", "DirAccess", "remove_absolute", path);
        }
    }
    if (flags.error.empty()) {
        (new StandaloneRun(host_node, flags))->begin();
    } else {
        shut_down_host();
        quit_with_error(host_node, "usage error: " + flags.error);
    }
}

} // namespace gdextest::detail
