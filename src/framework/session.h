// What the tool's provider and the stand-alone runner share: the tests, the clock and the current attempt.
#pragma once

#include "attempt.h"
#include "gdextest/engine_value.h"
#include "gdextest/registry.h"

#include <memory>

namespace gdextest::detail {

/// A registered test, or one case of a parametrised one.
struct ListedTest : TestCase {
    std::string full_name{};
    std::function<const void *()> value{};
    /// Why the test has no cases. Running it reports that.
    std::string defect{};
    /// Why it is skipped without being run, if so.
    std::string skip{};

    std::string id() const { return std::string(suite) + "." + name; }
};

class Session {
public:
    explicit Session(void *host_node) : host_node_(host_node), host_(EngineValue::object(host_node)) {}

    /// Evaluates the parameter tables, the first time.
    const std::vector<ListedTest> &tests();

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
    void *host_node_;
    EngineValue host_;
    EngineValue time_ = EngineValue::singleton("Time");
    double game_seconds_ = 0;
    std::vector<ListedTest> tests_;
    /// All are kept, because a callback may assert after its test has ended.
    std::vector<std::unique_ptr<TestContext>> contexts_;
    std::unique_ptr<Attempt> attempt_;
};

} // namespace gdextest::detail
