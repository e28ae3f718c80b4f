// Coroutines, and what they can wait for.
#pragma once

#include "gdextest/context.h"

#include <coroutine>
#include <exception>

#if GDEXTEST_HAS_GODOT_CPP
namespace godot {
class Variant;
}
#endif

namespace gdextest {

/// The body of an async test, or a helper that such a body awaits. It starts when it is first awaited or resumed.
class [[nodiscard]] Task {
public:
    struct promise_type;
    using handle_type = std::coroutine_handle<promise_type>;

    struct promise_type {
        struct ResumeCaller : std::suspend_always {
            std::coroutine_handle<> await_suspend(handle_type task) noexcept { return task.promise().caller; }
        };

        Task get_return_object() { return Task(handle_type::from_promise(*this)); }
        std::suspend_always initial_suspend() noexcept { return {}; }
        ResumeCaller final_suspend() noexcept { return {}; }
        void return_void() {}
        void unhandled_exception() { exception = std::current_exception(); }

        std::exception_ptr exception;
        std::coroutine_handle<> caller = std::noop_coroutine();
        bool started = false;
        /// Whether anything has looked at the task since the call that made it.
        bool is_noticed = false;
    };

    Task() = default;
    Task(Task &&other) noexcept;
    Task &operator=(Task &&other) noexcept;
    ~Task();

    bool done() const;
    void resume();
    std::exception_ptr exception() const;

    bool await_ready() const { return done(); }
    bool await_suspend(std::coroutine_handle<> caller);
    void await_resume() const;

private:
    explicit Task(handle_type handle) : handle_(handle) {}

    handle_type handle_;
};

namespace detail {

class Connection;

/// One emission of `process_frame` or `physics_frame`, as a wait sees it.
struct Tick {
    bool is_physics;
    /// Since the wait began: real time, or game time under the fixed clock.
    int64_t elapsed_ms;
};

class Wait {
public:
    Wait(const Wait &) = delete;
    Wait &operator=(const Wait &) = delete;
    virtual ~Wait();

    bool await_ready() const;
    bool await_suspend(std::coroutine_handle<> waiter);
    void await_resume() const {}

protected:
    Wait(TestContext &ctx, std::string description, int64_t timeout_ms);

    virtual bool is_ready() const = 0;
    /// Called for the tick during which the wait begins.
    virtual void begin(bool /*is_physics*/) {}
    virtual bool is_over(const Tick &tick) = 0;

    TestContext &ctx_;
    /// Why the wait can never be over. Setting it fails the test.
    std::string obstacle_;

private:
    friend class Attempt;

    std::string description_;
    int64_t timeout_ms_;
    Attempt *attempt_ = nullptr;
    mutable bool was_awaited_ = false;
};

} // namespace detail

class [[nodiscard]] FrameAwaiter : public detail::Wait {
public:
    FrameAwaiter(TestContext &ctx, int64_t frames, int64_t timeout_ms);

private:
    bool is_ready() const override { return frames_left_ <= 0; }
    bool is_over(const detail::Tick &tick) override;

    int64_t frames_left_;
};

class [[nodiscard]] PhysicsFrameAwaiter : public detail::Wait {
public:
    PhysicsFrameAwaiter(TestContext &ctx, int64_t frames, int64_t timeout_ms);

private:
    bool is_ready() const override { return frames_left_ <= 0; }
    void begin(bool is_physics) override;
    bool is_over(const detail::Tick &tick) override;

    int64_t frames_left_;
};

class [[nodiscard]] TimerAwaiter : public detail::Wait {
public:
    TimerAwaiter(TestContext &ctx, int64_t ms, int64_t timeout_ms);

private:
    bool is_ready() const override { return ms_ <= 0; }
    bool is_over(const detail::Tick &tick) override;

    int64_t ms_;
};

class [[nodiscard]] PredicateAwaiter : public detail::Wait {
public:
    PredicateAwaiter(TestContext &ctx, std::function<bool()> predicate, int64_t timeout_ms);

private:
    bool is_ready() const override { return predicate_(); }
    bool is_over(const detail::Tick &tick) override;

    std::function<bool()> predicate_;
};

/// Listens from the moment it is made, so it can be made before the action that emits and awaited after it.
class [[nodiscard]] SignalAwaiter : public detail::Wait {
public:
    SignalAwaiter(TestContext &ctx, void *object, const char *signal, int64_t timeout_ms);
    ~SignalAwaiter() override;

#if GDEXTEST_HAS_GODOT_CPP
    /// The arguments of the first emission.
    std::vector<godot::Variant> await_resume() const;
#endif

private:
    struct Emission;

    bool is_ready() const override;
    bool is_over(const detail::Tick &tick) override;

    detail::Connection *connection_ = nullptr;
    Emission *emission_ = nullptr;
    /// Frames left in which the test may still force a headless engine to draw. Negative for any other wait.
    int frames_to_draw_ = -1;
};

} // namespace gdextest

template <typename... Arguments>
struct std::coroutine_traits<void, gdextest::TestContext &, Arguments...> {
    static_assert(
        sizeof...(Arguments) == ~size_t{0},
        "co_await used outside an async test run: use GDEX_TEST_ASYNC, and return gdextest::Task from helpers");
};
