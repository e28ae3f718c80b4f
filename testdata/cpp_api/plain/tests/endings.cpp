#include "gdextest/assert.h"
#include "gdextest/engine_value.h"
#include "gdextest/registry.h"

#include <cstdlib>

// These misbehave only where the variable MISBEHAVE is set.
GDEX_TEST(ending, by_exit) {
    if (ctx.check(std::getenv("MISBEHAVE"))) {
        std::exit(0);
    }
}

GDEX_TEST_ASYNC(ending, by_quit) {
    if (ctx.check(std::getenv("MISBEHAVE"))) {
        gdextest::EngineValue::object(ctx.engine_handle()).call("get_tree").call("quit", 0);
        co_await ctx.await_frames(5);
    }
}

GDEX_TEST(ending, before_a_deferred_check) {
    if (ctx.check(std::getenv("MISBEHAVE"))) {
        gdextest::EngineValue::callable([&ctx](const auto &) {
            GDEX_FAIL("deferred");
            return gdextest::EngineValue();
        }).call("call_deferred");
    }
}
