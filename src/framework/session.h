// What the tool's provider and the stand-alone runner share: the tests, the clock and the current attempt.
#pragma once

#include "attempt.h"
#include "gdextest/engine_value.h"
#include "gdextest/registry.h"

#include <map>
#include <memory>

namespace gdextest::detail {

/// A registered test, or one case of a parametrised one.
struct ListedTest : TestCase {
    std::string full_name{};
    std::function<const void *()> value{};
    /// Why the test cannot run, such as an empty table. Running it reports that as its failure.
    std::string defect{};
    /// Why it is skipped without being run, if so.
    std::string skip{};

    std::string id() const { return std::string(suite) + "." + name; }
    bool is(const char *hook) const { return std::string(name) == hook; }
    bool is_hook() const { return is(kBeforeAll) || is(kAfterAll); }
};

struct SuiteHooks {
    ListedTest before_all, after_all;
};

class Session {
public:
    explicit Session(void *host_node) : host_node_(host_node), host_(EngineValue::object(host_node)) {}

    /// Evaluates the parameter tables, the first time.
    const std::vector<ListedTest> &tests();

    /// What to `start` before the first test of `suite` and after its last. Null if the suite has no hooks.
    const SuiteHooks *hooks_of(const std::string &suite);

    /// These two return true while the test is waiting.
    bool start(const ListedTest &test, std::function<int64_t()> budget_ms, FailureObserver on_failure);
    bool poll(bool is_physics);
    void cancel();
    /// The context of the latest attempt.
    TestContext &context() { return *contexts_.back(); }

    const EngineValue &host() const { return host_; }
    Moment now() const;

    /// Frames advance by a fixed delta, so timers count those.
    bool has_fixed_clock = false;

private:
    void list_hooks();
    /// Fails or skips the current attempt if the open suite's `before_all` did.
    bool is_stopped_by_before_all();

    void *host_node_;
    EngineValue host_;
    EngineValue time_ = EngineValue::singleton("Time");
    double game_seconds_ = 0;
    std::vector<ListedTest> tests_;
    std::map<std::string, SuiteHooks> hooks_;
    /// The context of the open suite's `before_all`.
    TestContext *before_all_ = nullptr;
    /// All are kept, because a callback may assert after its test has ended.
    std::vector<std::unique_ptr<TestContext>> contexts_;
    std::unique_ptr<Attempt> attempt_;
};

} // namespace gdextest::detail
