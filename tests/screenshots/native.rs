//! Screenshots of C++ tests. Those of Rust are with the other Rust tests, which share a build of `godot`.

use super::{attachments, look_at, test};
use crate::support::Sandbox;

const SUITE: &str = r#"#include "gdextest/assert.h"
#include "gdextest/helpers.h"
#include "gdextest/registry.h"
#include <cstdlib>
using namespace gdextest;
static std::string display() { return EngineValue::singleton("DisplayServer").call("get_name").to_string(); }
static EngineValue window_with_a_box(TestContext &ctx) {
    const EngineValue box = Helpers(ctx).call("add_child_autofree", EngineValue::instantiate("ColorRect"));
    for (int side = 0; side < 4; ++side) box.call("set_offset", side, side < 2 ? 0 : std::getenv("SHIFT") ? 12 : 10);
    return box.call("get_viewport");
}
GDEX_SUITE(hud, windowed());
GDEX_TEST_ASYNC(hud, whole) {
    co_await assert_screenshot(ctx, window_with_a_box(ctx), "box", ScreenshotOptions().size(80, 60));
}
GDEX_TEST_ASYNC(hud, masked) {
    const auto options = ScreenshotOptions().size(80, 60).mask(10, 0, 2, 12).tolerance(0).max_pixels(20);
    co_await assert_screenshot(ctx, window_with_a_box(ctx), "", options);
}
GDEX_TEST_T(hud, opts_out, headless()) { GDEX_EXPECT_STR_EQ(display(), "headless"); }
GDEX_TEST(other, stays_headless) { GDEX_EXPECT_STR_EQ(display(), "headless"); }
"#;

#[test]
#[ignore = "needs Xvfb"]
fn a_cpp_suite_gets_a_window_and_compares_screenshots() {
    let project = Sandbox::new();
    project.write("tests/hud.cpp", SUITE);
    test(&project, &["--deny", "risky,leaky"], &[]).exits(0);
    assert_eq!(look_at(project.root.join("tests/__snapshots__/hud/box.png")), ((80, 60), [255; 3]));

    let run = test(&project, &[], &[("SHIFT", "2")]);
    run.has("hud.whole", "fail", "tests/hud.cpp:14 the screenshot differs").says("in 44 of 80×60 pixels");
    assert_eq!(attachments(run.passed("hud.masked"), "hud.whole").len(), 4);
}
