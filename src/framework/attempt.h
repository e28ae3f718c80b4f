// One attempt of one test: its body, its waits, its teardowns and its leak checks.
#pragma once

#include "gdextest/async.h"

namespace gdextest::detail {

struct Moment {
    int64_t wall_us = 0;
    /// What timers count. It differs from the wall only under the fixed clock.
    int64_t game_us = 0;
};

class Attempt {
public:
    struct Setup {
        /// Empty for a body that is no registered test.
        std::string id{};
        const char *file = "";
        int line = 0;
        const void *parameter = nullptr;
        std::function<Moment()> clock{};
        /// Limit on the whole of an async body in milliseconds, or zero. Asked at each frame.
        std::function<int64_t()> budget_ms{};
        FailureObserver on_failure{};
        /// Its teardowns and leak checks are left for another attempt to inherit.
        bool leaves_cleanup = false;
    };

    Attempt(TestContext &ctx, Setup setup);
    Attempt(const Attempt &) = delete;
    ~Attempt();

    /// The innermost attempt that has started and not finished; a nested one counts only while its code runs.
    static Attempt *running() { return running_; }

    /// Fails the running test because it never awaited `what`, unless the test is ending for another reason.
    static void report_forgotten(const std::string &what);

    void run(void (*body)(TestContext &));
    /// These two return true while the body is waiting.
    bool start(std::function<Task(TestContext &)> body);
    bool poll(bool is_physics);
    /// Cleans up without resuming the body.
    void cancel();

    /// What an async attempt runs once its body has ended in any way, before the teardowns.
    void set_epilogue(std::function<Task()> epilogue) { epilogue_ = std::move(epilogue); }
    void inherit_cleanup(TestContext &earlier);

    /// Records a failure at the line that registers the test.
    void fail(const std::string &message) const { ctx_.fail(setup_.file, setup_.line, message); }

    void skip(const std::string &reason) const {
        ctx_.skipped_ = true;
        ctx_.skip_reason_ = reason;
    }

    TestContext &context() const { return ctx_; }
    bool is_async() const { return static_cast<bool>(body_); }

private:
    friend class Wait;
    class Scope;

    bool suspend(Wait &wait, std::coroutine_handle<> waiter);
    void advance_wait();
    /// Returns true while the body is waiting.
    bool finish_if_done();
    void give_up(const std::string &reason);
    void record_exception();
    void finish();

    static inline Attempt *running_ = nullptr;

    TestContext &ctx_;
    Setup setup_;
    Attempt *outer_attempt_;
    /// A lambda's captures must outlive its coroutine.
    std::function<Task(TestContext &)> body_;
    std::function<Task()> epilogue_;
    Task task_;
    Wait *wait_ = nullptr;
    std::coroutine_handle<> waiter_;
    Moment started_, wait_started_;
    bool is_physics_tick_ = false;
    bool is_cancelled_ = false;
    bool is_finished_ = false;
};

} // namespace gdextest::detail
