#include "gdextest/assert.h"
#include "gdextest/engine_value.h"
#include "gdextest/registry.h"

#include <cstdlib>

// These end the engine only where the variable END_THE_ENGINE is set.
GDEX_TEST(ending, by_exit) {
    if (ctx.check(std::getenv("END_THE_ENGINE"))) {
        std::exit(0);
    }
}

GDEX_TEST_ASYNC(ending, by_quit) {
    if (ctx.check(std::getenv("END_THE_ENGINE"))) {
        gdextest::EngineValue::object(ctx.engine_handle()).call("get_tree").call("quit", 0);
        co_await ctx.await_frames(5);
    }
}
