//! The GDScript helpers, called from Rust.

use super::{CargoSandbox, ENTRY, share_builds};

const TESTS: &str = r#"use gdextest::TestContext;
use godot::classes::{ColorRect, LineEdit, RenderingServer};
#[gdextest::test]
async fn types(ctx: &TestContext) {
    let runner = ctx.scene_runner("res://field.tscn");
    runner.await_call("simulate_click_control", &[runner.get("scene")]).await;
    runner.call("simulate_text", vslice!["Hé"]);
    assert_eq!(runner.get("scene").to::<Gd<LineEdit>>().get_text(), "Hé");
}
#[gdextest::test]
fn misspells(ctx: &TestContext) {
    ctx.helpers().call("asert_eq", &[]);
}
#[gdextest::test]
async fn lacks_a_window(ctx: &TestContext) {
    assert!(!ctx.assert_screenshot(&ctx.add_child(ColorRect::new_alloc()), "").await);
}
#[gdextest::test]
async fn lacks_a_frame(ctx: &TestContext) {
    ctx.signal(&RenderingServer::singleton(), "frame_post_draw").await;
}
#[gdextest::test(display = "windowed", tags = ["drawn"])]
async fn draws(ctx: &TestContext) {
    let mut square = ctx.add_child(ColorRect::new_alloc());
    square.set_size(Vector2::splat(if std::env::var_os("SHIFT").is_some() { 12.0 } else { 10.0 }));
    let options = vdict! { "size" => Vector2i::new(80, 60) };
    ctx.assert_screenshot_with(&ctx.tree().get_root(), "square", &options).await;
}
"#;

fn project() -> CargoSandbox {
    let sandbox = CargoSandbox::copy_of("examples/rust", "rust/Cargo.toml");
    sandbox.write("rust/src/lib.rs", format!("{TESTS}{ENTRY}"));
    sandbox.write("rust/src/health.rs", "").write("rust/src/mover.rs", "");
    sandbox.write("godot/field.tscn", "[gd_scene format=3]\n[node name=\"Field\" type=\"LineEdit\"]\n");
    sandbox
}

#[test]
fn helpers_act_and_fail_as_part_of_the_test() {
    let run = project().test(&["rust/src/lib.rs", "--exclude-tag", "drawn", "--deny", "leaky"]);
    run.passed("types").has("misspells", "fail", "lib.rs:12 there is no helper called `asert_eq`");
    run.has("lacks_a_window", "fail", "rust/src/lib.rs:16 a screenshot needs a window");
    run.has("lacks_a_frame", "fail", r#"give it the option `display = "windowed"`"#);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_test_gets_a_window_and_compares_screenshots() {
    let project = project();
    let test = |variables: &[(&str, &str)]| {
        project.test_with(&["--tag", "drawn"], |command| _ = share_builds(command).envs(variables.iter().copied()))
    };
    test(&[]).exits(0);
    assert!(project.exists("rust/src/__snapshots__/lib/square.png"));
    test(&[("SHIFT", "2")]).has("draws", "fail", "lib.rs:27 the screenshot differs").says("in 44 of 80×60 pixels");
}
