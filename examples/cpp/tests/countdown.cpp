#include "countdown.h"

#include <gdextest/assert.h>
#include <gdextest/async.h>
#include <gdextest/engine.h>
#include <gdextest/registry.h>

using namespace godot;

GDEX_TEST(countdown, is_registered) { GDEX_EXPECT_TRUE(ClassDB::class_exists("Countdown")); }

GDEX_TEST(countdown, refuses_zero_frames) {
    Countdown *countdown = memnew(Countdown);
    GDEX_EXPECT_ERROR(countdown->start(0), "at least one frame");
    memdelete(countdown);
}

GDEX_TEST_ASYNC(countdown, signals_when_it_reaches_zero) {
    Countdown *countdown = memnew(Countdown);
    ctx.add_teardown([countdown] { memdelete(countdown); });
    gdextest::engine_node(ctx)->add_child(countdown);

    countdown->start(3);
    co_await ctx.await_signal(countdown, "finished");

    GDEX_EXPECT_EQ(0, countdown->get_frames_left());
}
