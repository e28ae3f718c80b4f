#include "gdextest/async.h"

#include "attempt.h"
#include "bindings.h"
#include "connection.h"

#include <atomic>
#include <memory>
#include <utility>

#if GDEXTEST_HAS_GODOT_CPP
#include <godot_cpp/variant/variant.hpp>
#endif

namespace gdextest {

Task::Task(Task &&other) noexcept : handle_(std::exchange(other.handle_, {})) {
    if (handle_) {
        handle_.promise().is_noticed = true;
    }
}

Task &Task::operator=(Task &&other) noexcept {
    Task taken(std::move(other));
    std::swap(handle_, taken.handle_);
    return *this;
}

Task::~Task() {
    if (!handle_) {
        return;
    }
    // Otherwise a forgotten `co_await` would skip the task's assertions, and the test would pass.
    if (!handle_.promise().is_noticed) {
        detail::Attempt::report_forgotten("a Task");
    }
    handle_.destroy();
}

bool Task::done() const {
    if (handle_) {
        handle_.promise().is_noticed = true;
    }
    return !handle_ || handle_.done();
}

void Task::resume() {
    if (!done()) {
        handle_.promise().started = true;
        handle_.resume();
    }
}

std::exception_ptr Task::exception() const { return handle_ ? handle_.promise().exception : nullptr; }

bool Task::await_suspend(std::coroutine_handle<> caller) {
    // A plain call: without optimisation a transfer is no tail call, and a loop of short tasks would fill the stack.
    if (!handle_.promise().started) {
        resume();
    }
    handle_.promise().caller = caller;
    return !done();
}

void Task::await_resume() const {
    if (exception()) {
        std::rethrow_exception(exception());
    }
}

FrameAwaiter::FrameAwaiter(TestContext &ctx, int64_t frames, int64_t timeout_ms)
    : Wait(ctx, "await_frames(" + std::to_string(frames) + ")", timeout_ms), frames_left_(frames) {}

bool FrameAwaiter::is_over(const detail::Tick &tick) { return !tick.is_physics && --frames_left_ == 0; }

PhysicsFrameAwaiter::PhysicsFrameAwaiter(TestContext &ctx, int64_t frames, int64_t timeout_ms)
    : Wait(ctx, "await_physics_frames(" + std::to_string(frames) + ")", timeout_ms), frames_left_(frames) {}

// `physics_frame` announces a step that is still to come. So the one during which the wait begins counts, and the
// wait is over at the tick that follows its last.
void PhysicsFrameAwaiter::begin(bool is_physics) { frames_left_ -= is_physics; }

bool PhysicsFrameAwaiter::is_over(const detail::Tick &tick) {
    if (frames_left_ == 0) {
        return true;
    }
    frames_left_ -= tick.is_physics;
    return false;
}

TimerAwaiter::TimerAwaiter(TestContext &ctx, int64_t ms, int64_t timeout_ms)
    : Wait(ctx, "await_timer_ms(" + std::to_string(ms) + ")",
           timeout_ms <= 0 && ms > runtime_config().timeout_ms ? ms : timeout_ms),
      ms_(ms) {}

bool TimerAwaiter::is_over(const detail::Tick &tick) { return !tick.is_physics && tick.elapsed_ms >= ms_; }

PredicateAwaiter::PredicateAwaiter(TestContext &ctx, std::function<bool()> predicate, int64_t timeout_ms)
    : Wait(ctx, "await_until(...)", timeout_ms), predicate_(std::move(predicate)) {
    ctx.check(true);
}

bool PredicateAwaiter::is_over(const detail::Tick &tick) { return !tick.is_physics && predicate_(); }

struct SignalAwaiter::Emission {
    /// Another thread may emit the signal.
    std::atomic_flag is_taken;
    std::atomic<bool> is_complete = false;
    std::vector<EngineValue> arguments;
};

SignalAwaiter::SignalAwaiter(TestContext &ctx, void *object, const char *signal, int64_t timeout_ms)
    : Wait(ctx, std::string("await_signal(\"") + signal + "\")", timeout_ms) {
    ctx.check(true);
    void *native_object = bindings::unwrap(object);
    if (!native_object || !c_interface::call_object(native_object, "has_signal", {signal}).to_bool()) {
        obstacle_ = native_object ? "names no signal of the object" : "was given a null object";
        return;
    }
    if (c_interface::call_object(native_object, "is_class", {"RenderingServer"}).to_bool() &&
        std::string(signal).starts_with("frame_") &&
        EngineValue::singleton("DisplayServer").call("get_name").to_string() == "headless") {
        frames_to_draw_ = 2;
    }
    // The callable owns the emission, because a call under way may outlive this awaiter.
    const auto emission = std::make_shared<Emission>();
    emission_ = emission.get();
    connection_ = new detail::Connection(native_object, signal, [emission](const std::vector<EngineValue> &arguments) {
        if (!emission->is_taken.test_and_set()) {
            emission->arguments = arguments;
            emission->is_complete = true;
        }
    });
}

SignalAwaiter::~SignalAwaiter() { delete connection_; }

bool SignalAwaiter::is_ready() const { return emission_ && emission_->is_complete; }

bool SignalAwaiter::is_over(const detail::Tick &tick) {
    if (!is_ready() && !connection_->object()) {
        obstacle_ = "can never resolve: the object was freed";
    } else if (!is_ready() && !tick.is_physics && frames_to_draw_ > 0 && --frames_to_draw_ == 0) {
        obstacle_ = "needs a window, but this test is headless: give it or its suite the trait `windowed()`";
    }
    return !tick.is_physics && is_ready();
}

#if GDEXTEST_HAS_GODOT_CPP
std::vector<godot::Variant> SignalAwaiter::await_resume() const {
    return bindings::to_variants(emission_ ? emission_->arguments : std::vector<EngineValue>());
}
#endif

FrameAwaiter TestContext::await_frames(int64_t frames, int64_t timeout_ms) { return {*this, frames, timeout_ms}; }

PhysicsFrameAwaiter TestContext::await_physics_frames(int64_t frames, int64_t timeout_ms) {
    return {*this, frames, timeout_ms};
}

TimerAwaiter TestContext::await_timer_ms(int64_t ms, int64_t timeout_ms) { return {*this, ms, timeout_ms}; }

SignalAwaiter TestContext::await_signal(void *object, const char *signal, int64_t timeout_ms) {
    return {*this, object, signal, timeout_ms};
}

PredicateAwaiter TestContext::await_until(std::function<bool()> predicate, int64_t timeout_ms) {
    return {*this, std::move(predicate), timeout_ms};
}

} // namespace gdextest
