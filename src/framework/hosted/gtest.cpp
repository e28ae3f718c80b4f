// The bridge to GoogleTest: lists its tests, has it run one at a time, and passes on what its listener hears.
#include "cases.h"

#include <cstdio>
#include <cstdlib>
#include <gtest/gtest.h>
#ifdef __GLIBC__
#include <pthread.h>
#endif
#ifdef GDEXTEST_USES_GMOCK
#include "leaked_mocks.h"

#include <gmock/gmock.h>
#endif

namespace gdextest {
namespace hosted {
namespace {

#ifdef GDEXTEST_HAS_ENVIRONMENTS
// From version 1.15 on, a run deletes the global environments.
constexpr bool kRunsOnce = true;
#else
constexpr bool kRunsOnce = false;
#endif

const testing::TestInfo *wanted_test = nullptr;
Report *wanted_report = nullptr;

class Listener : public testing::EmptyTestEventListener {
    void OnTestStart(const testing::TestInfo &test) override { is_in_another_test_ = &test != wanted_test; }

    // What environments and SetUpTestSuite() report belongs to the wanted test too.
    void OnTestPartResult(const testing::TestPartResult &part) override {
        if (!wanted_test || is_in_another_test_) {
            return;
        }
        if (part.skipped()) {
            wanted_report->is_skipped = true;
            wanted_report->skip_reason = part.message();
        } else if (part.failed() && part.file_name()) {
            wanted_report->fail(part.file_name(), part.line_number(), part.message() + parameters());
        } else if (part.failed()) {
            wanted_report->fail(wanted_test->file(), wanted_test->line(), part.message() + parameters());
        }
    }

    void OnTestEnd(const testing::TestInfo &test) override {
        is_in_another_test_ = false;
        if (&test == wanted_test) {
            // GoogleTest does not count the assertions that hold.
            wanted_report->assertions = 1;
            wanted_report->has_ended = true;
        }
    }

    static std::string parameters() {
        const char *type = wanted_test->type_param(), *value = wanted_test->value_param();
        return (type ? std::string("\n  with TypeParam = ") + type : "") +
               (value ? std::string("\n  with GetParam() = ") + value : "");
    }

    bool is_in_another_test_ = false;
};

/// In a death test's child, `exit()` would run the engine's destructors, which wait for threads that no fork has.
void let_children_exit() {
#ifdef __GLIBC__
    pthread_atfork(nullptr, nullptr, [] {
        const auto exit_at_once = [](int status, void *) {
            std::fflush(nullptr);
            std::_Exit(status);
        };
        if (wanted_test) {
            on_exit(exit_at_once, nullptr);
        }
    });
#endif
}

int initialize(int count, char **arguments) {
#ifdef GDEXTEST_USES_GMOCK
    testing::InitGoogleMock(&count, arguments);
    watch_for_leaked_mocks();
#else
    testing::InitGoogleTest(&count, arguments);
#endif
    return 0;
}

int stock_main(int, char **) { return RUN_ALL_TESTS(); }

int run_alone(const testing::TestInfo *test, const Main &main, Report &report) {
    testing::GTEST_FLAG(filter) = std::string(test->test_suite_name()) + "." + test->name();
    wanted_test = test;
    wanted_report = &report;
    const int status = call_main(main, {});
    wanted_test = nullptr;
    return status;
}

bool is_disabled(const std::string &name) { return ("/" + name).find("/DISABLED_") != std::string::npos; }

std::vector<Case> list() {
    // This is what makes the parametrised tests.
    call_main(initialize, {"--gtest_repeat=1", "--gtest_output=", "--gtest_death_test_style=fast"});
    let_children_exit();
    testing::UnitTest &unit = *testing::UnitTest::GetInstance();
    delete unit.listeners().Release(unit.listeners().default_result_printer());
    unit.listeners().Append(new Listener);

    std::vector<Case> cases;
    for (int suite_index = 0; suite_index < unit.total_test_suite_count(); ++suite_index) {
        const testing::TestSuite &suite = *unit.GetTestSuite(suite_index);
        for (int index = 0; index < suite.total_test_count(); ++index) {
            const testing::TestInfo *test = suite.GetTestInfo(index);
            Case found;
            found.suite = suite.name();
            found.name = test->name();
            found.file = test->file();
            found.line = test->line();
            found.skip_reason = is_disabled(found.suite) || is_disabled(found.name) ? "marked DISABLED_" : "";
            found.run = [test](const Main &main, Report &report) { return run_alone(test, main, report); };
            cases.push_back(found);
        }
    }
    return cases;
}

const bool is_added = add_framework({"GoogleTest", list, stock_main, kRunsOnce});

} // namespace
} // namespace hosted
} // namespace gdextest
