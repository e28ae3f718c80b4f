// The bridge to Catch2 v2 and v3: lists its cases, has it run one at a time, and passes on what its listener hears.
#include "cases.h"

#if defined(GDEXTEST_CATCH_V2)
#ifdef GDEXTEST_PROJECT_HAS_IMPLEMENTATION
#define CATCH_CONFIG_EXTERNAL_INTERFACES
#else
#define CATCH_CONFIG_RUNNER
#endif
#include <catch.hpp>
#elif defined(GDEXTEST_CATCH_AMALGAMATED)
#include <catch_amalgamated.hpp>
#else
#include <catch2/catch_session.hpp>
#include <catch2/catch_test_case_info.hpp>
#include <catch2/catch_version_macros.hpp>
#include <catch2/interfaces/catch_interfaces_registry_hub.hpp>
#include <catch2/interfaces/catch_interfaces_testcase.hpp>
#include <catch2/internal/catch_test_case_registry_impl.hpp>
#include <catch2/reporters/catch_reporter_event_listener.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>
#include <catch2/reporters/catch_reporter_streaming_base.hpp>
#endif

#include <cstdio>
#include <deque>

#if !defined(GDEXTEST_CATCH_V2) && (CATCH_VERSION_MAJOR > 3 || CATCH_VERSION_MINOR >= 3)
#define GDEXTEST_CATCH_CAN_SKIP
#endif

namespace gdextest {
namespace hosted {
namespace {

#ifdef GDEXTEST_CATCH_V2
using ListenerBase = Catch::TestEventListenerBase;
using QuietBase = Catch::TestEventListenerBase;

std::vector<std::string> tags_of(const Catch::TestCaseInfo &test) { return test.tags; }
std::vector<std::string> matched_tags_of(const Catch::TestCaseInfo &test) { return test.lcaseTags; }
void add_tag(Catch::TestCaseInfo &test, const std::string &tag) { test.lcaseTags.push_back(tag); }
#else
using ListenerBase = Catch::EventListenerBase;
using QuietBase = Catch::StreamingReporterBase;

std::vector<std::string> tags_of(const Catch::TestCaseInfo &test) {
    std::vector<std::string> tags;
    for (const Catch::Tag &tag : test.tags) {
        tags.push_back(static_cast<std::string>(tag.original));
    }
    return tags;
}

std::vector<std::string> matched_tags_of(const Catch::TestCaseInfo &test) { return tags_of(test); }

void add_tag(Catch::TestCaseInfo &test, const std::string &tag) {
    // A Catch::Tag does not own its text.
    static std::deque<std::string> texts;
    texts.push_back(tag);
    test.tags.push_back(Catch::Tag(texts.back()));
}
#endif

std::string wanted_tag;
Report *wanted_report = nullptr;

std::string describe(const Catch::AssertionResult &result) {
    const std::string text = result.hasExpression() ? result.getExpressionInMacro() : "";
    switch (result.getResultType()) {
    case Catch::ResultWas::ThrewException:
        return text.empty() || text.find("{Unknown expression") != std::string::npos ? "unexpected exception"
                                                                                     : text + " threw";
    case Catch::ResultWas::DidntThrowException:
        return text + " did not throw";
    case Catch::ResultWas::ExpressionFailed:
        return text + " failed\n  values: " + result.getExpandedExpression();
    default:
        return static_cast<std::string>(result.getTestMacroName());
    }
}

class Listener : public ListenerBase {
public:
    using ListenerBase::ListenerBase;

    void testCaseStarting(const Catch::TestCaseInfo &test) override {
        const std::vector<std::string> tags = matched_tags_of(test);
        report_ = !tags.empty() && tags.back() == wanted_tag ? wanted_report : nullptr;
        may_fail_ = test.okToFail();
        place_ = test.lineInfo;
    }

    void sectionStarting(const Catch::SectionInfo &section) override { sections_.push_back(section.name); }
    void sectionEnded(const Catch::SectionStats &) override { sections_.pop_back(); }

#ifdef GDEXTEST_CATCH_V2
    bool assertionEnded(const Catch::AssertionStats &stats) override {
        hear(stats);
        return true;
    }
#else
    void assertionEnded(const Catch::AssertionStats &stats) override { hear(stats); }
#endif

    void testCaseEnded(const Catch::TestCaseStats &stats) override {
        if (!report_ || has_crashed_) {
            return;
        }
        if (may_fail_ && stats.totals.testCases.failed > 0) {
            report_->fail(place_.file, static_cast<int>(place_.line), "it is marked [!shouldfail], and did not fail");
        }
#ifdef GDEXTEST_CATCH_CAN_SKIP
        report_->is_skipped = stats.totals.testCases.skipped > 0;
#endif
        report_->assertions = static_cast<int64_t>(stats.totals.assertions.total());
        report_->has_ended = true;
        report_ = nullptr;
    }

private:
    void hear(const Catch::AssertionStats &stats) {
        const Catch::AssertionResult &result = stats.assertionResult;
        // Catch2 raises the signal again, and the tool reports that with a stack.
        has_crashed_ = has_crashed_ || result.getResultType() == Catch::ResultWas::FatalErrorCondition;
        if (!report_ || has_crashed_) {
            return;
        }
#ifdef GDEXTEST_CATCH_CAN_SKIP
        if (result.getResultType() == Catch::ResultWas::ExplicitSkip) {
            report_->skip_reason = static_cast<std::string>(result.getMessage());
            return;
        }
#endif
        if (result.isOk() && result.getResultType() != Catch::ResultWas::Warning) {
            return;
        }
        std::string text = describe(result);
        // The first section is the case itself.
        for (size_t index = 1; index < sections_.size(); ++index) {
            text += "\n  in section: " + sections_[index];
        }
        const std::string own_message = static_cast<std::string>(result.getMessage());
        text += own_message.empty() ? "" : "\n  with: " + own_message;
        for (const Catch::MessageInfo &info : stats.infoMessages) {
            text += info.message == own_message ? "" : "\n  with: " + info.message;
        }
        const Catch::SourceLineInfo place = result.getSourceInfo();
        if (may_fail_ || result.isOk()) {
            std::printf("%s:%d: %s\n", place.file, static_cast<int>(place.line), text.c_str());
        } else {
            report_->fail(place.file, static_cast<int>(place.line), text);
        }
    }

    Report *report_ = nullptr;
    bool may_fail_ = false;
    bool has_crashed_ = false;
    Catch::SourceLineInfo place_{"", 0};
    std::vector<std::string> sections_;
};

class SilentReporter : public QuietBase {
public:
    using QuietBase::QuietBase;

    static std::string getDescription() { return "Prints nothing"; }
};

#ifdef GDEXTEST_PROJECT_HAS_IMPLEMENTATION
// Only the file with the implementation knows Catch::Session, and it has a `main`.
int stock_main(int, char **) { return 1; }
#else
int stock_main(int count, char **arguments) {
    // A process may only ever make one.
    static auto *session = new Catch::Session;
    session->useConfigData(Catch::ConfigData());
    return session->run(count, arguments);
}
#endif

int run_alone(const std::string &tag, const Main &main, Report &report) {
    wanted_tag = tag;
    wanted_report = &report;
    const int status = call_main(main, {"--reporter", "gdextest", "[" + tag + "]"});
    wanted_report = nullptr;
    // Catch2 calls a run in which everything was skipped an error.
    return report.is_skipped ? 0 : status;
}

std::vector<Case> list() {
    std::vector<Case> cases;
    for (const auto &handle : Catch::getRegistryHub().getTestCaseRegistry().getAllTests()) {
        const Catch::TestCaseInfo &test = handle.getTestCaseInfo();
        Case found;
        found.name = test.name;
        found.file = test.lineInfo.file;
        found.line = static_cast<int>(test.lineInfo.line);
        found.tags = tags_of(test);
        found.skip_reason = test.isHidden() ? "hidden by its tags" : "";
        // A name would also match the names that differ from it in letter case or tags.
        const std::string tag = "gdextest-" + std::to_string(cases.size());
        add_tag(const_cast<Catch::TestCaseInfo &>(test), tag);
        found.run = [tag](const Main &main, Report &report) { return run_alone(tag, main, report); };
        cases.push_back(found);
    }
    return cases;
}

const bool is_added = add_framework({"Catch2", list, stock_main, false});

} // namespace
} // namespace hosted
} // namespace gdextest

using GdextestListener = gdextest::hosted::Listener;
using GdextestReporter = gdextest::hosted::SilentReporter;
CATCH_REGISTER_LISTENER(GdextestListener)
CATCH_REGISTER_REPORTER("gdextest", GdextestReporter)
