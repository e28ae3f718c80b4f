// Runs a body apart from the current test, on a simulated clock.
#include "attempt.h"
#include "gdextest/runner.h"
#include "results.h"

#include <stdexcept>
#include <utility>

namespace gdextest {
namespace {

int write_document(const char *name, const TestContext &ctx, const char *path) {
    if (!detail::write_file(path, detail::results_json({{"self", name, ctx}}).str() + "\n")) {
        throw std::runtime_error(std::string("cannot write ") + path);
    }
    return ctx.failure_count();
}

} // namespace

int run_sub_and_count_failures(void (*body)(TestContext &)) {
    TestContext ctx;
    detail::Attempt(ctx, {}).run(body);
    return ctx.failure_count();
}

int run_sub_and_write_json(void (*body)(TestContext &), const char *path) {
    TestContext ctx;
    detail::Attempt(ctx, {}).run(body);
    return write_document("json_sub", ctx, path);
}

int run_sub_async_write_json(std::function<Task(TestContext &)> body, const char *path) {
    constexpr int kMostSteps = 100000;
    TestContext ctx;
    SubAsyncPump pump;
    bool is_waiting = pump.start(std::move(body), ctx);
    for (int steps = 0; is_waiting && steps < kMostSteps; ++steps) {
        is_waiting = pump.step();
    }
    if (is_waiting) {
        ctx.fail("", 0, "async test timed out: still waiting after " + std::to_string(kMostSteps) + " frames");
    }
    return write_document("json_sub_async", ctx, path);
}

SubAsyncPump::~SubAsyncPump() { delete attempt_; }

bool SubAsyncPump::start(std::function<Task(TestContext &)> body, TestContext &ctx) {
    if (attempt_) {
        attempt_->cancel();
        delete attempt_;
    }
    now_ms_ = 0;
    detail::Attempt::Setup setup;
    setup.clock = [this] { return detail::Moment{now_ms_ * 1000, now_ms_ * 1000}; };
    setup.budget_ms = [] { return runtime_config().isolate_timeout_sec * int64_t{1000}; };
    attempt_ = new detail::Attempt(ctx, std::move(setup));
    return attempt_->start(std::move(body));
}

bool SubAsyncPump::step(int64_t tick_ms) {
    now_ms_ += tick_ms;
    return attempt_ && attempt_->poll(true) && attempt_->poll(false);
}

} // namespace gdextest
