// The `ctx` that every test body sees.
#pragma once

#include "gdextest/config.h"

#include <functional>
#include <string>
#include <type_traits>
#include <vector>

namespace gdextest {

class FrameAwaiter;
class PhysicsFrameAwaiter;
class PredicateAwaiter;
class SignalAwaiter;
class SignalMonitor;
class TimerAwaiter;

namespace detail {

class Attempt;
class Wait;

/// Ends a test body. It is no std::exception, so the handlers of the code under test let it through.
struct Stop {};

/// Does nothing. It is defined in another file, so the optimiser cannot know that.
void escape(const volatile void *address);

} // namespace detail

/// Makes the optimiser assume that `value` is read and changed here, so that the work which gave it stays.
template <typename T>
void keep(const T &value) {
#if defined(__GNUC__) || defined(__clang__)
    asm volatile("" : : "r"(__builtin_addressof(value)) : "memory");
#else
    detail::escape(__builtin_addressof(value));
#endif
}

/// What one call of `TestContext::measure` found.
struct Measurement {
    std::string label;
    /// Each is the mean time of a call in one batch.
    std::vector<double> samples_ms;
    int64_t calls;
};

struct Failure {
    std::string file;
    int line = 0;
    std::string message;
    /// The printed operands of a failed equality, for the diff. Both are empty for other failures.
    std::string expected{};
    std::string actual{};
    /// An async body ended by an exception or an abort.
    bool crashed = false;
};

namespace detail {

/// Sees each failure as it happens, so that a later crash loses none. A late one comes after the test's end.
using FailureObserver = std::function<void(const Failure &failure, bool is_late)>;

} // namespace detail

using Teardown = std::function<void()>;

/// Objects are `godot::Object *` with godot-cpp, and the engine's own object pointers without it.
class TestContext {
public:
    struct TrackedObject {
        uint64_t id;
    };

    struct TrackedRef {
        void *ptr;
        int32_t initial_count;
        uint64_t id = 0;
    };

    /// Any thread may record failures and checks.
    void fail(const char *file, int line, std::string message);
    void fail(Failure failure);
    /// Counts one assertion and returns `passed`.
    bool check(bool passed);

    bool ok() const { return failures_.empty(); }
    int failure_count() const { return static_cast<int>(failures_.size()); }
    const std::vector<Failure> &failures() const { return failures_; }
    int64_t assertion_count() const { return assertion_count_; }

    [[noreturn]] static void abort_test(const char *file, int line, std::string message);
    [[noreturn]] static void skip(const char *file, int line, std::string reason);
    bool skipped() const { return skipped_; }
    const std::string &skip_reason() const { return skip_reason_; }

    /// Teardowns run newest first, however the body ends.
    void add_teardown(Teardown teardown);
    const std::vector<Teardown> &teardowns() const { return teardowns_; }

    /// Fails the test if the object is still alive after the teardowns.
    void track_object(void *object);
    /// Fails the test if the reference count has grown after the teardowns.
    void track_ref(void *ref_counted);
    const std::vector<TrackedObject> &tracked_objects() const { return tracked_objects_; }
    const std::vector<TrackedRef> &tracked_refs() const { return tracked_refs_; }
    const std::vector<std::string> &resource_failures() const { return resource_failures_; }

    void set_engine(void *host_node) { host_node_ = host_node; }
    void *engine_handle() const { return host_node_; }

    /// The current case of a parametrised test.
    const void *parameter() const { return parameter_; }

    /// Calls `function` over and over, for at most about a second, and reports how long one call takes.
    /// The label tells several measurements of one benchmark apart.
    template <typename Function>
    void measure(std::string label, Function &&function) {
        measure_batches(static_cast<std::string &&>(label), [&function](int64_t calls) {
            for (int64_t call = 0; call < calls; ++call) {
                // What the function captures could otherwise be read once for the whole batch.
                keep(function);
                if constexpr (std::is_void_v<decltype(function())>) {
                    function();
                } else {
                    keep(function());
                }
            }
        });
    }
    template <typename Function>
    void measure(Function &&function) {
        measure({}, function);
    }
    const std::vector<Measurement> &measurements() const { return measurements_; }

#if GDEXTEST_HAS_GODOT_CPP
    SignalMonitor &signals();
#endif

    // A `timeout_ms` of zero means `runtime_config().timeout_ms`.
    FrameAwaiter await_frames(int64_t frames, int64_t timeout_ms = 0);
    PhysicsFrameAwaiter await_physics_frames(int64_t frames, int64_t timeout_ms = 0);
    TimerAwaiter await_timer_ms(int64_t ms, int64_t timeout_ms = 0);
    SignalAwaiter await_signal(void *object, const char *signal, int64_t timeout_ms = 0);
    PredicateAwaiter await_until(std::function<bool()> predicate, int64_t timeout_ms = 0);

private:
    friend class detail::Attempt;
    friend class detail::Wait;

    void measure_batches(std::string label, const std::function<void(int64_t calls)> &run_batch);
    void run_teardowns();
    void check_for_leaks();

    std::vector<Failure> failures_;
    int64_t assertion_count_ = 0;
    bool skipped_ = false;
    std::string skip_reason_;
    std::vector<Teardown> teardowns_;
    std::vector<TrackedObject> tracked_objects_;
    std::vector<TrackedRef> tracked_refs_;
    std::vector<std::string> resource_failures_;
    std::vector<Measurement> measurements_;
    void *host_node_ = nullptr;
    const void *parameter_ = nullptr;
    [[maybe_unused]] SignalMonitor *signals_ = nullptr;
    /// Null once the test has ended.
    detail::Attempt *attempt_ = nullptr;
    detail::FailureObserver on_failure_;
};

} // namespace gdextest
