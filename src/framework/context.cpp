#include "gdextest/context.h"

#include "attempt.h"
#include "bindings.h"
#include "spin_lock.h"
#include "text.h"

#include <utility>

namespace gdextest {
namespace {

std::atomic_flag is_recording;

int32_t reference_count(void *native_object) {
    return static_cast<int32_t>(c_interface::call_object(native_object, "get_reference_count").to_int());
}

} // namespace

RuntimeConfig &runtime_config() {
    static RuntimeConfig config;
    return config;
}

void TestContext::fail(const char *file, int line, std::string message) {
    fail({file ? file : "", line, std::move(message)});
}

void TestContext::fail(Failure failure) {
    detail::shorten(failure.message);
    detail::shorten(failure.expected);
    detail::shorten(failure.actual);
    if (on_failure_) {
        on_failure_(failure, !attempt_);
    }
    const detail::SpinLock lock(is_recording);
    failures_.push_back(std::move(failure));
}

bool TestContext::check(bool passed) {
    const detail::SpinLock lock(is_recording);
    ++assertion_count_;
    return passed;
}

// These two record before they throw, so a `catch (...)` in the code under test cannot hide them.
void TestContext::abort_test(const char *file, int line, std::string message) {
    if (detail::Attempt *attempt = detail::Attempt::running()) {
        attempt->context().fail({file ? file : "", line, "ABORT: " + message, {}, {}, attempt->is_async()});
    }
    throw detail::Stop();
}

void TestContext::skip(const char *, int, std::string reason) {
    if (detail::Attempt *attempt = detail::Attempt::running()) {
        attempt->skip(reason);
    }
    throw detail::Stop();
}

void TestContext::add_teardown(Teardown teardown) { teardowns_.push_back(std::move(teardown)); }

void TestContext::track_object(void *object) {
    if (object) {
        tracked_objects_.push_back({c_interface::api().object_get_instance_id(bindings::unwrap(object))});
    }
}

void TestContext::track_ref(void *ref_counted) {
    if (void *object = bindings::unwrap(ref_counted)) {
        const uint64_t id = c_interface::api().object_get_instance_id(object);
        tracked_refs_.push_back({ref_counted, reference_count(object), id});
    }
}

void TestContext::run_teardowns() {
    // A teardown may add another.
    while (!teardowns_.empty()) {
        const Teardown teardown = std::move(teardowns_.back());
        teardowns_.pop_back();
        try {
            teardown();
        } catch (...) {
            fail("", 0, "teardown threw an exception: " + detail::describe_exception());
        }
    }
}

void TestContext::check_for_leaks() {
    for (const TrackedObject &tracked : tracked_objects_) {
        if (!check(!c_interface::api().object_get_instance_from_id(tracked.id))) {
            resource_failures_.push_back("leak: tracked Object instance " + std::to_string(tracked.id) +
                                         " is still alive");
        }
    }
    for (const TrackedRef &tracked : tracked_refs_) {
        void *object = c_interface::api().object_get_instance_from_id(tracked.id);
        const int32_t count = object ? reference_count(object) : 0;
        if (!check(count <= tracked.initial_count)) {
            resource_failures_.push_back("leak: tracked RefCounted reference count increased from " +
                                         std::to_string(tracked.initial_count) + " to " + std::to_string(count));
        }
    }
    for (const std::string &message : resource_failures_) {
        fail("", 0, message);
    }
}

} // namespace gdextest
