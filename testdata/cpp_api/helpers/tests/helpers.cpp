// tests/cpp_api/corpus.rs explains the comments that state each test's outcome.
#include "gdextest/assert.h"
#include "gdextest/fixture.h"
#include "gdextest/helpers.h"
#include "gdextest/registry.h"

using gdextest::EngineValue;
using gdextest::Helpers;

static constexpr int kKeyA = 65;

static EngineValue packed_line_edit() {
    const EngineValue field = EngineValue::instantiate("LineEdit"), scene = EngineValue::instantiate("PackedScene");
    scene.call("pack", field);
    field.call("free");
    return scene;
}

static EngineValue root() { return EngineValue::singleton("Engine").call("get_main_loop").call("get_root"); }

static bool is_a_down() { return EngineValue::singleton("Input").call("is_key_pressed", kKeyA).to_bool(); }

GDEX_TEST_ASYNC(helpers, drive_a_scene) {
    const Helpers runner = gdextest::scene_runner(ctx, packed_line_edit());
    co_await runner.await_call("simulate_click_control", runner.get("scene"));
    runner.call("simulate_text", "Hé");
    GDEX_EXPECT_STR_EQ(runner.get("scene").call("get_text").to_string(), "Hé");
    runner.call("simulate_key_pressed", kKeyA);
    GDEX_EXPECT(is_a_down());
}

GDEX_TEST(helpers, leave_nothing_behind) {
    GDEX_EXPECT_FALSE(is_a_down());
    GDEX_EXPECT(root().call("find_children", "*", "LineEdit", false, false).items().empty());
}

GDEX_TEST_ASYNC(helpers, wait_as_long_as_in_gdscript) {
    const auto frame = [] { return EngineValue::singleton("Engine").call("get_process_frames").to_int(); };
    const int64_t first = frame();
    co_await Helpers(ctx).await_call("wait_process_frames", 3);
    GDEX_EXPECT_EQ(frame() - first, 3);
}

GDEX_TEST_ASYNC(helpers, fail_where_they_are_called) {
    const Helpers helpers(ctx);
    const EngineValue node = helpers.call("add_child_autofree", EngineValue::instantiate("Node"));
    // fails: renamed
    auto renamed = helpers.await_call("assert_signal", node, "renamed", 10);
    // fails: expected 2, got 1
    GDEX_EXPECT_FALSE(helpers.call("assert_eq", 1, 2).to_bool());
    const EngineValue was_emitted = co_await renamed;
    GDEX_EXPECT_FALSE(was_emitted.to_bool());
}

GDEX_TEST(helpers, unknown_name) {
    // fails: there is no helper called `asert_eq`
    Helpers(ctx).call("asert_eq", 1, 1);
}

GDEX_TEST(helpers, wrong_arguments) {
    // fails: `wait_process_frames` cannot be called with the arguments ["soon"]
    Helpers(ctx).call("wait_process_frames", "soon");
}

GDEX_TEST(helpers, missing_scene) {
    // fails: there is no scene at res://none.tscn
    gdextest::scene_runner(ctx, "res://none.tscn");
}

GDEX_TEST(helpers, wait_without_await) {
    // fails: use `await_call`
    Helpers(ctx).call("wait_process_frames", 1);
}

// fails: await_call("wait_process_frames") was made but never awaited
GDEX_TEST(helpers, forgotten_await) { static_cast<void>(Helpers(ctx).await_call("wait_process_frames", 1)); }

GDEX_TEST_ASYNC(helpers, screenshot_without_a_window) {
    // fails: a screenshot needs a window, but this test is headless: give it or its suite the trait `windowed()`
    co_await gdextest::assert_screenshot(ctx, gdextest::scene_runner(ctx, packed_line_edit()).get("scene"));
}

// fails: needs a window
GDEX_TEST_ASYNC(helpers, drawn_frame_without_a_window) {
    co_await ctx.await_signal(EngineValue::singleton("RenderingServer").to_object(), "frame_post_draw");
}

GDEX_BEFORE_ALL(shared) {
    Helpers(ctx).call("add_child_autofree", EngineValue::instantiate("Node")).call("set_name", "Shared");
}

GDEX_TEST(shared, outlives_the_hook) { Helpers(ctx).call("assert_true", root().call("has_node", "Shared")); }

GDEX_TEST(shared, outlives_a_test) { GDEX_EXPECT(root().call("has_node", "Shared").to_bool()); }
