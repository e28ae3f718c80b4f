#include "results.h"

#include "text.h"

#include <cstdio>
#include <utility>

#ifdef _WIN32
#include <filesystem>
#endif

namespace gdextest::detail {
namespace {

struct Totals {
    explicit Totals(const std::vector<Result> &results);

    int pass = 0, fail = 0, skip = 0, crashed = 0;
};

bool has_crashed(const Result &result) {
    for (const Failure &failure : result.failures) {
        if (failure.crashed) {
            return true;
        }
    }
    return false;
}

Totals::Totals(const std::vector<Result> &results) {
    for (const Result &result : results) {
        ++(result.is_red() ? fail : result.is_skipped ? skip : pass);
        crashed += has_crashed(result);
    }
}

std::string result_json(const Result &result) {
    std::vector<std::string> failures;
    for (const Failure &failure : result.failures) {
        failures.push_back(failure_json(failure).str());
    }
    const char *status = has_crashed(result) ? "crashed"
                         : result.is_red()   ? "fail"
                         : result.is_skipped ? "skipped"
                                             : "pass";
    return JsonObject()
        .text("suite", result.suite)
        .text("name", result.name)
        .text("status", status)
        .text_if_any("reason", result.reason)
        .number("duration_ms", result.duration_ms)
        .number("retries", result.retries)
        .json("failures", json_array(failures))
        .str();
}

} // namespace

Result::Result(std::string suite, std::string name, const TestContext &ctx)
    : suite(std::move(suite)), name(std::move(name)), failures(ctx.failures()), is_skipped(ctx.skipped()),
      reason(ctx.skip_reason()) {}

JsonObject failure_json(const Failure &failure) {
    JsonObject json;
    json.text("file", failure.file).number("line", failure.line).text("message", failure.message);
    if (failure.expected != failure.actual) {
        json.text("expected", failure.expected).text("actual", failure.actual);
    }
    return json;
}

JsonObject results_json(const std::vector<Result> &results) {
    const Totals totals(results);
    JsonObject counts;
    counts.number("pass", totals.pass).number("fail", totals.fail);
    counts.number("skip", totals.skip).number("crashed", totals.crashed);
    std::vector<std::string> items;
    for (const Result &result : results) {
        items.push_back(result_json(result));
    }
    return JsonObject().json("totals", counts.str()).json("results", json_array(items));
}

void print_summary(const std::vector<Result> &results) {
    using std::to_string;
    const Totals totals(results);
    print_line("== gdextest: " + to_string(totals.pass) + " passed, " + to_string(totals.fail) + " failed, " +
               to_string(totals.skip) + " skipped ==");
    for (const Result &result : results) {
        const std::string status = result.is_red() ? "[FAIL] " : result.is_skipped ? "[SKIP] " : "[PASS] ";
        print_line(status + result.suite + "." + result.name + "  (" + to_string(result.duration_ms) + " ms)" +
                   (result.retries ? "  (retries: " + to_string(result.retries) + ")" : ""));
        for (const Failure &failure : result.failures) {
            print_line("    " + failure.file + ":" + to_string(failure.line) + ": " + failure.message);
        }
        if (!result.reason.empty()) {
            print_line("    skipped: " + result.reason);
        }
    }
}

bool write_file(const std::string &utf8_path, const std::string &text) {
#ifdef _WIN32
    const std::filesystem::path path(std::u8string(utf8_path.begin(), utf8_path.end()));
    std::FILE *file = nullptr;
    _wfopen_s(&file, path.c_str(), L"wb");
#else
    std::FILE *file = std::fopen(utf8_path.c_str(), "wb");
#endif
    if (!file) {
        return false;
    }
    const bool is_complete = std::fwrite(text.data(), 1, text.size(), file) == text.size();
    return std::fclose(file) == 0 && is_complete;
}

} // namespace gdextest::detail
