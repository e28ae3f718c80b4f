use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use gdextest::TestContext;
use godot::classes::{Engine, Timer};
use godot::prelude::*;

use crate::Bomb;

#[gdextest::test(tags = ["quick"], serial = "disk")]
fn tagged() {
    assert_eq!(GString::from("é").len(), 1);
}

#[gdextest::test(ignore = "not today")]
fn ignored() {
    unreachable!()
}

#[gdextest::test]
#[ignore]
fn ignored_the_standard_way() {
    unreachable!()
}

#[gdextest::test]
async fn skips_itself(ctx: &TestContext) {
    ctx.add_child(Node::new_alloc());
    ctx.frames(1).await;
    ctx.skip("no display");
}

#[gdextest::test]
fn leaks_a_node() {
    assert!(Node::new_alloc().is_instance_valid());
}

#[gdextest::test]
#[should_panic(expected = "boom in a func")]
fn panics_through_the_engine(ctx: &TestContext) {
    ctx.auto_free(Bomb::new_alloc()).call("explode", &[]);
}

#[gdextest::test]
async fn expects_a_panic(ctx: &TestContext) {
    ctx.expect_panic("boom in process");
    ctx.add_child(Bomb::new_alloc()).bind_mut().is_armed = true;
    ctx.frames(2).await;
}

#[gdextest::test]
fn frees_what_is_left(ctx: &TestContext) {
    let child = ctx.auto_free(Node::new_alloc());
    ctx.add_child(Node::new_alloc()).add_child(&child);
    ctx.track(&child);
    ctx.auto_free(Node::new_alloc()).free();
    let shared = RefCounted::new_gd();
    ctx.track(&shared);
    assert_eq!(ctx.record(&shared, "script_changed").last(), None);
}

#[gdextest::test]
async fn counts_frames(ctx: &TestContext) {
    let engine = Engine::singleton();
    ctx.frames(1).await;
    let start = engine.get_process_frames();
    ctx.frames(3).await;
    assert_eq!(engine.get_process_frames() - start, 3);
    ctx.physics_frames(1).await;
    let start = engine.get_physics_frames();
    ctx.physics_frames(2).await;
    assert_eq!(engine.get_physics_frames() - start, 2);
    assert!(engine.is_in_physics_frame());
    ctx.until(|| engine.get_physics_frames() > start + 3).await;
}

#[gdextest::test(clock = "fixed", timeout_ms = 50_000)]
async fn timers_count_game_time(ctx: &TestContext) {
    let mut timer = ctx.add_child(Timer::new_alloc());
    let timeouts = ctx.record(&timer, "timeout");
    timer.start_ex().time_sec(10.0).done();
    ctx.timer(Duration::from_secs(65)).await;
    assert_eq!(timeouts.count(), 6);
}

#[gdextest::test]
async fn awaits_the_futures_of_godot_rust(ctx: &TestContext) {
    let mut node = ctx.add_child(Node::new_alloc());
    let renamed = node.signals().renamed().to_future();
    node.set_deferred("name", &"Late".to_variant());
    renamed.await;
    assert_eq!(node.get_name(), "Late");
}

static RUNS: AtomicU32 = AtomicU32::new(0);

#[gdextest::test(isolation = "test")]
#[case(1)]
#[case(2)]
fn starts_afresh(_case: u8) {
    assert_eq!(RUNS.fetch_add(1, Ordering::Relaxed), 0);
}
