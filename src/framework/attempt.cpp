#include "attempt.h"

#include "text.h"

#include <utility>

namespace gdextest::detail {

/// Makes an attempt the running one. The outermost stays so while it waits, for the callbacks that it set up.
class Attempt::Scope {
public:
    explicit Scope(Attempt &attempt) : attempt_(attempt), previous_(std::exchange(running_, &attempt)) {}
    ~Scope() {
        const bool is_outermost = !previous_ || previous_ == &attempt_;
        running_ = !is_outermost ? previous_ : attempt_.is_finished_ ? nullptr : &attempt_;
    }

private:
    Attempt &attempt_;
    Attempt *previous_;
};

Attempt::Attempt(TestContext &ctx, Setup setup)
    : ctx_(ctx), setup_(std::move(setup)), outer_attempt_(std::exchange(ctx.attempt_, this)) {
    if (setup_.parameter) {
        ctx_.parameter_ = setup_.parameter;
    }
    if (setup_.on_failure) {
        ctx_.on_failure_ = setup_.on_failure;
    }
}

void Attempt::report_forgotten(const std::string &what) {
    if (running_ && running_->ctx_.ok() && !running_->is_cancelled_ && std::uncaught_exceptions() == 0) {
        running_->fail(what + " was made but never awaited: co_await it, inside GDEX_TEST_ASYNC");
    }
}

Attempt::~Attempt() {
    // An abandoned attempt leaves its context alone, which may be gone by now.
    task_ = {};
    if (wait_) {
        wait_->attempt_ = nullptr;
    }
    if (running_ == this) {
        running_ = nullptr;
    }
}

void Attempt::run(void (*body)(TestContext &)) {
    const Scope scope(*this);
    try {
        body(ctx_);
    } catch (...) {
        record_exception();
    }
    finish();
}

bool Attempt::start(std::function<Task(TestContext &)> body) {
    const Scope scope(*this);
    body_ = std::move(body);
    started_ = setup_.clock();
    try {
        task_ = body_(ctx_);
        task_.resume();
    } catch (...) {
        record_exception();
    }
    return finish_if_done();
}

bool Attempt::poll(bool is_physics) {
    if (is_finished_) {
        return false;
    }
    const Scope scope(*this);
    is_physics_tick_ = is_physics;
    try {
        // Without a wait, the body is in an awaitable of the project's own, which resumes it.
        if (wait_) {
            advance_wait();
        }
    } catch (...) {
        record_exception();
        task_ = {};
    }
    const int64_t budget_ms = setup_.budget_ms();
    if (!task_.done() && budget_ms > 0 && (setup_.clock().wall_us - started_.wall_us) / 1000 >= budget_ms) {
        const std::string budget =
            budget_ms % 1000 ? std::to_string(budget_ms) + " ms" : std::to_string(budget_ms / 1000) + " s";
        give_up("exceeded the per-test isolate timeout of " + budget + " and timed out");
    }
    return finish_if_done();
}

void Attempt::cancel() {
    if (!is_finished_) {
        const Scope scope(*this);
        is_cancelled_ = true;
        finish();
    }
}

void Attempt::inherit_cleanup(TestContext &earlier) {
    ctx_.teardowns_ = std::exchange(earlier.teardowns_, {});
    ctx_.tracked_objects_ = std::exchange(earlier.tracked_objects_, {});
    ctx_.tracked_refs_ = std::exchange(earlier.tracked_refs_, {});
}

bool Attempt::suspend(Wait &wait, std::coroutine_handle<> waiter) {
    if (wait_) {
        fail(wait.description_ + " began during " + wait_->description_ + ": co_await one Task at a time");
        return false;
    }
    wait_ = &wait;
    wait.attempt_ = this;
    waiter_ = waiter;
    wait_started_ = setup_.clock();
    wait.begin(is_physics_tick_);
    return true;
}

void Attempt::advance_wait() {
    const Moment now = setup_.clock();
    if (wait_->obstacle_.empty() && wait_->is_over({is_physics_tick_, (now.game_us - wait_started_.game_us) / 1000})) {
        std::exchange(wait_, nullptr)->attempt_ = nullptr;
        waiter_.resume();
    } else if (!wait_->obstacle_.empty()) {
        give_up("failed: " + wait_->description_ + " " + wait_->obstacle_);
    } else if (!is_physics_tick_ && (now.wall_us - wait_started_.wall_us) / 1000 >= wait_->timeout_ms_) {
        give_up("timed out: " + wait_->description_ + " did not resolve within " + std::to_string(wait_->timeout_ms_) +
                " ms");
    }
}

bool Attempt::finish_if_done() {
    if (!task_.done()) {
        return true;
    }
    try {
        task_.await_resume();
    } catch (...) {
        record_exception();
    }
    if (wait_) {
        give_up("ended during " + wait_->description_ + ": co_await the Task that waits");
    }
    if (epilogue_) {
        task_ = {};
        try {
            task_ = std::exchange(epilogue_, nullptr)();
            task_.resume();
        } catch (...) {
            record_exception();
        }
        return finish_if_done();
    }
    finish();
    return false;
}

void Attempt::give_up(const std::string &reason) {
    fail("async test " + (setup_.id.empty() ? "" : "'" + setup_.id + "' ") + reason);
    task_ = {};
    if (wait_) {
        std::exchange(wait_, nullptr)->attempt_ = nullptr;
    }
}

void Attempt::record_exception() {
    try {
        throw;
    } catch (const Stop &) {
        // Recorded where it was thrown.
    } catch (...) {
        const std::string body = is_async() ? "async test body: " : "test body: ";
        ctx_.fail(
            {setup_.file, setup_.line, "unexpected exception in " + body + describe_exception(), {}, {}, is_async()});
    }
}

void Attempt::finish() {
    // The body's locals go first, as they do when it returns.
    task_ = {};
    if (!setup_.leaves_cleanup) {
        ctx_.run_teardowns();
        ctx_.check_for_leaks();
    }
    ctx_.attempt_ = outer_attempt_;
    is_finished_ = true;
}

Wait::Wait(TestContext &ctx, std::string description, int64_t timeout_ms)
    : ctx_(ctx), description_(std::move(description)),
      timeout_ms_(timeout_ms > 0 ? timeout_ms : runtime_config().timeout_ms) {}

Wait::~Wait() {
    if (attempt_) {
        attempt_->wait_ = nullptr;
    }
    if (!was_awaited_) {
        Attempt::report_forgotten(description_);
    }
}

bool Wait::await_ready() const {
    was_awaited_ = true;
    return is_ready();
}

bool Wait::await_suspend(std::coroutine_handle<> waiter) {
    Attempt *attempt = ctx_.attempt_;
    if (attempt && attempt->is_async()) {
        return attempt->suspend(*this, waiter);
    }
    const std::string name = description_.substr(0, description_.find('('));
    const Attempt::Setup place = attempt ? attempt->setup_ : Attempt::Setup();
    ctx_.fail(place.file, place.line,
              "co_await ctx." + name + "(...) used outside an async test run (GDEX_TEST_ASYNC)");
    return false;
}

} // namespace gdextest::detail
