#include "gdextest/assert.h"
#include "gdextest/engine_value.h"
#include "gdextest/registry.h"
#include "gdextest/runner.h"

using gdextest::EngineValue;
using gdextest::Task;
using gdextest::TestContext;

namespace {

int64_t ask(const char *singleton, const char *method) {
    return EngineValue::singleton(singleton).call(method).to_int();
}

EngineValue add_node(TestContext &ctx, const EngineValue &node) {
    EngineValue::object(ctx.engine_handle()).call("add_child", node);
    ctx.add_teardown([node] { node.call("free"); });
    return node;
}

EngineValue add_step_counter(TestContext &ctx) {
    const EngineValue script = EngineValue::instantiate("GDScript");
    script.call("set_source_code", "@tool\nextends Node\nvar steps := 0\nfunc _physics_process(_delta): steps += 1\n");
    script.call("reload");
    return add_node(ctx, script.call("new"));
}

Task wait_twice(TestContext &ctx, int &progress) {
    for (int round = 0; round < 2; ++round) {
        co_await ctx.await_frames(1);
        ++progress;
    }
}

Task count(int &progress) {
    ++progress;
    co_return;
}

Task throw_later(TestContext &ctx) {
    co_await ctx.await_frames(1);
    throw std::runtime_error("from a task");
}

} // namespace

GDEX_TEST_ASYNC(waits, frames_are_exact) {
    for (const int frames : {1, 0, 3, 1}) {
        const int64_t before = ask("Engine", "get_process_frames");
        co_await ctx.await_frames(frames);
        GDEX_EXPECT_EQ(frames, ask("Engine", "get_process_frames") - before);
    }
}

GDEX_TEST_ASYNC(waits, physics_steps_are_exact) {
    const EngineValue counter = add_step_counter(ctx);
    // At this rate most frames hold several steps, so waits also end and begin between two of them.
    for (const int rate : {1000, 60}) {
        EngineValue::singleton("Engine").call("set_physics_ticks_per_second", rate);
        for (const int steps : {1, 1, 0, 3, 1, 2}) {
            const int64_t before = counter.call("get", "steps").to_int();
            co_await ctx.await_physics_frames(steps);
            GDEX_EXPECT_EQ(steps, counter.call("get", "steps").to_int() - before);
        }
    }
}

GDEX_TEST_ASYNC(waits, timer_is_a_lower_bound) {
    const int64_t before = ask("Time", "get_ticks_msec");
    co_await ctx.await_timer_ms(30, 30);
    GDEX_EXPECT_GE(ask("Time", "get_ticks_msec") - before, 30);
}

GDEX_TEST_ASYNC(waits, predicate) {
    int calls = 0;
    co_await ctx.await_until([&] { return ++calls == 3; });
    GDEX_EXPECT_EQ(3, calls);
}

GDEX_TEST_ASYNC(waits, signal) {
    const EngineValue timer = add_node(ctx, EngineValue::instantiate("Timer"));
    auto renamed = ctx.await_signal(timer.to_object(), "renamed");
    timer.call("set_name", "Renamed");
    co_await renamed;
    timer.call_with("call_deferred", {"set_name", "Later"});
    co_await ctx.await_signal(timer.to_object(), "renamed");
    GDEX_EXPECT_STR_EQ("Later", timer.call("get_name").to_string());
    GDEX_EXPECT_EQ(1, timer.call("get_signal_connection_list", "renamed").items().size());
}

GDEX_TEST_ASYNC(waits, tasks) {
    int progress = 0;
    Task lazy = wait_twice(ctx, progress);
    co_await ctx.await_frames(2);
    GDEX_EXPECT_EQ(0, progress);
    co_await lazy;
    GDEX_EXPECT_EQ(2, progress);
    for (int round = 0; round < 300000; ++round) {
        co_await count(progress);
    }
    GDEX_EXPECT_THROW(co_await throw_later(ctx), std::runtime_error);
}

GDEX_TEST_ASYNC(waits, skip) {
    co_await ctx.await_frames(1);
    // skips: later
    GDEX_SKIP("later");
}

// fails: async test 'deadlines.frames' timed out: await_frames(1000000) did not resolve within 20 ms
GDEX_TEST_ASYNC(deadlines, frames) {
    static std::string order;
    struct Local {
        ~Local() { order += "local"; }
    } local;
    // reports: teardown after local
    ctx.add_teardown([&] { GDEX_FAIL("teardown after " + order); });
    co_await ctx.await_frames(1000000, 20);
    GDEX_FAIL("resumed");
}

// fails: timed out: await_signal("renamed") did not resolve within 20 ms
GDEX_TEST_ASYNC(deadlines, signal) { co_await ctx.await_signal(ctx.engine_handle(), "renamed", 20); }

// fails: timed out: await_until(...)
GDEX_TEST_ASYNC(deadlines, predicate) {
    co_await ctx.await_until([] { return false; }, 20);
}

// fails: await_signal("typo") names no signal
GDEX_TEST_ASYNC(deadlines, missing_signal) { co_await ctx.await_signal(ctx.engine_handle(), "typo"); }

// fails: the object was freed
GDEX_TEST_ASYNC(deadlines, freed_emitter) {
    const EngineValue node = EngineValue::instantiate("Node");
    node.call("queue_free");
    co_await ctx.await_signal(node.to_object(), "renamed");
}

// reports: isolate
GDEX_TEST_ASYNC_T(budget, caps_a_chain_of_short_waits, timeout_ms(300)) {
    for (;;) {
        co_await ctx.await_frames(1);
    }
}

// crashes
GDEX_TEST_ASYNC(ends, by_assertion) {
    co_await ctx.await_frames(1);
    // fails: false — assert condition false
    // fails: ABORT: false
    GDEX_ASSERT_TRUE(false);
}

// crashes
// fails: unexpected exception in async test body: from a task
GDEX_TEST_ASYNC(ends, by_exception) { co_await throw_later(ctx); }

// fails: a Task was made but never awaited
GDEX_TEST_ASYNC(ends, with_a_forgotten_co_await) {
    static_cast<void>(throw_later(ctx));
    co_return;
}

// fails: await_signal("renamed") was made but never awaited
GDEX_TEST(ends, with_a_forgotten_wait) {
    static_cast<void>(ctx.await_signal(ctx.engine_handle(), "renamed"));
}

GDEX_TEST_ASYNC(ends, by_a_skip_before_the_wait) {
    auto renamed = ctx.await_signal(ctx.engine_handle(), "renamed");
    // skips: early
    GDEX_SKIP("early");
    co_await renamed;
}

GDEX_TEST(ends, a_wait_in_a_plain_test) {
    int progress = 0;
    Task task = wait_twice(ctx, progress);
    // reports: co_await ctx.await_frames(...) used outside an async test run (GDEX_TEST_ASYNC)
    // reports: used outside an async test run
    task.resume();
    GDEX_EXPECT(task.done());
}

GDEX_TEST_ASYNC(pump, keeps_its_own_clock) {
    TestContext inner;
    gdextest::SubAsyncPump pump;
    GDEX_EXPECT_FALSE(pump.step());
    const auto body = [](TestContext &ctx) -> Task {
        ctx.add_teardown([&] { GDEX_FAIL("teardown"); });
        co_await ctx.await_timer_ms(100, 100);
        co_await ctx.await_frames(3, 32);
    };
    GDEX_EXPECT(pump.start(body, inner));
    GDEX_EXPECT(pump.step(99));
    co_await ctx.await_frames(1);
    GDEX_EXPECT(pump.step(1));
    GDEX_EXPECT(pump.step());
    GDEX_EXPECT_FALSE(pump.step());
    GDEX_ASSERT_EQ(2, inner.failure_count());
    GDEX_EXPECT_STR_EQ("async test timed out: await_frames(3) did not resolve within 32 ms",
                       inner.failures()[0].message);
}

GDEX_TEST(pump, has_an_isolate_budget) {
    TestContext inner;
    gdextest::SubAsyncPump pump;
    pump.start(
        [](TestContext &ctx) -> Task {
            for (;;) {
                co_await ctx.await_frames(1);
            }
        },
        inner);
    GDEX_EXPECT(pump.step(59999));
    GDEX_EXPECT_FALSE(pump.step(1));
    GDEX_EXPECT_STR_CONTAINS(inner.failures().at(0).message, "exceeded the per-test isolate timeout of 60 s");
}
