#include "gdextest/assert.h"
#include "gdextest/engine_value.h"
#include "gdextest/registry.h"

extern int bootstraps;

GDEX_TEST_ASYNC(custom, hosts_the_tests) {
    GDEX_EXPECT_EQ(1, bootstraps);
    const auto host = gdextest::EngineValue::object(ctx.engine_handle());
    GDEX_EXPECT_STR_EQ("DoorTests", host.call("get_class").to_string());
#if GDEXTEST_HAS_GODOT_CPP
    auto *tree = static_cast<Object *>(host.call("get_tree").to_object());
    ctx.signals().add(tree, "process_frame");
    co_await ctx.await_frames(2);
    GDEX_EXPECT(ctx.signals().was_emitted(tree, "process_frame"));
#endif
    co_await ctx.await_frames(1);
}
