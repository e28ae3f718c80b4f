// libFuzzer's entry. The target `trigger` is the C++ core's flags and selection; the others are in xtask/src/fuzz.rs.
#include "framework/flags.h"
#include "framework/json.h"
#include "framework/selection.h"

#include <cstdlib>
#include <list>
#include <sstream>

extern "C" void gdextest_fuzz(const char *target, const void *data, size_t size);

namespace gdextest::detail {
namespace {

/// Whether the macros could make a test `name` or `name[label]`.
bool is_test_name(const std::string &name) {
    const size_t end = name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_");
    if (end == std::string::npos) {
        return true;
    }
    return name[end] == '[' && name.find_first_of("[]", end + 1) == name.size() - 1 && name.back() == ']' &&
           json_string(name).find("\\x") == std::string::npos;
}

/// Each line is an argument or `suite.name`. The tool must select the same tests, in the same order.
void fuzz_trigger(const std::string &input) {
    std::vector<std::string> arguments, arguments_json, tests_json, selected_json;
    std::list<std::string> names;
    std::list<TestCase> storage;
    std::vector<const TestCase *> tests;
    std::istringstream lines(input);
    for (std::string line; std::getline(lines, line);) {
        const size_t dot = line.find('.');
        const std::string suite = line.substr(0, dot), name = line.substr(dot + 1);
        if (line.starts_with('-')) {
            arguments.push_back(line);
            arguments_json.push_back(json_string(line));
        } else if (suite.find('[') == std::string::npos && is_test_name(suite) && is_test_name(name)) {
            const TestCase test{names.emplace_back(suite).c_str(), names.emplace_back(name).c_str()};
            tests.push_back(&storage.emplace_back(test));
            tests_json.push_back(json_array({json_string(suite), json_string(name)}));
        }
    }
    runtime_config() = {};
    const Flags flags = parse_flags(arguments);
    if (flags.error.empty()) {
        const RuntimeConfig &budgets = runtime_config();
        if (budgets.timeout_ms < 1 || budgets.isolate_timeout_sec < 1 || budgets.flaky_retries < 0) {
            std::abort();
        }
        for (const TestCase *test : select(tests, flags.filter)) {
            selected_json.push_back(json_string(std::string(test->suite) + "." + test->name));
        }
    }
    JsonObject report;
    report.json("arguments", json_array(arguments_json)).json("tests", json_array(tests_json));
    report.json("is_accepted", flags.error.empty() ? "true" : "false").json("selected", json_array(selected_json));
    const std::string json = report.str();
    gdextest_fuzz("trigger_report", json.data(), json.size());
}

} // namespace
} // namespace gdextest::detail

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
    static const std::string target = std::getenv("FUZZ_TARGET");
    if (target == "trigger") {
        gdextest::detail::fuzz_trigger({data, size});
    } else {
        gdextest_fuzz(target.c_str(), data, size);
    }
    return 0;
}
