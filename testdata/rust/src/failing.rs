use std::time::Duration;

use gdextest::TestContext;
use godot::prelude::*;

use crate::Bomb;

#[gdextest::test]
fn assertion(ctx: &TestContext) {
    ctx.add_child(Node::new_alloc());
    ctx.expect_error("never reached");
    assert_eq!(1 + 1, 3); // fails: assertion
}

#[gdextest::test]
async fn assertion_after_a_wait(ctx: &TestContext) {
    ctx.frames(2).await;
    panic!("late"); // fails: assertion_after_a_wait
}

#[gdextest::test] // fails: returned_error
fn returned_error() -> Result<(), std::num::ParseIntError> {
    "x".parse::<i32>().map(drop)
}

#[gdextest::test(should_panic)] // fails: missing_panic
fn missing_panic() {}

#[gdextest::test(should_panic(expected = "this"))]
fn wrong_panic() {
    panic!("that"); // fails: wrong_panic
}

#[gdextest::test(should_panic)]
fn should_panic_covers_only_the_body() {
    let _ = std::thread::spawn(|| panic!("elsewhere")).join(); // fails: should_panic_covers_only_the_body
    panic!("here");
}

#[gdextest::test]
fn panic_in_func(ctx: &TestContext) {
    let _ = ctx.auto_free(Bomb::new_alloc()).try_call("explode", &[]);
}

#[gdextest::test]
async fn panic_in_virtual(ctx: &TestContext) {
    ctx.add_child(Bomb::new_alloc()).bind_mut().is_armed = true;
    ctx.frames(3).await;
}

#[gdextest::test]
async fn panic_in_task(ctx: TestContext) {
    godot::task::spawn(async move {
        ctx.frames(1).await;
        panic!("boom in a task"); // fails: panic_in_task
    });
    std::future::pending().await
}

#[gdextest::test]
fn panic_on_thread() {
    let _ = std::thread::spawn(|| panic!("boom on a thread")).join(); // fails: panic_on_thread
}

#[gdextest::test]
fn panic_in_deferred_call() {
    let callable = Callable::from_fn("late", |_| -> () { panic!("boom afterwards") }); // fails: panic_in_deferred_call
    callable.call_deferred(&[]);
}

#[gdextest::test]
fn panic_in_teardown(ctx: &TestContext) {
    ctx.auto_free(Node::new_alloc());
    ctx.defer(|| panic!("boom in a teardown")); // fails: panic_in_teardown
}

#[gdextest::test] // fails: panic_past_a_replaced_hook
fn panic_past_a_replaced_hook() {
    std::panic::set_hook(Box::new(|_| {}));
    panic!("unheard");
}

#[gdextest::test]
fn panic_before_skip(ctx: &TestContext) {
    let _ = std::panic::catch_unwind(|| panic!("caught")); // fails: panic_before_skip
    ctx.skip("too late");
}

#[gdextest::test]
fn panic_in_a_dependency(ctx: &TestContext) {
    ctx.auto_free(Node::new_alloc()).get_node_as::<Node>("Nobody"); // fails: panic_in_a_dependency
}

#[gdextest::test]
fn engine_error() {
    godot_error!("unwanted"); // fails: engine_error
}

#[gdextest::test]
fn missing_error(ctx: &TestContext) {
    ctx.expect_error("wanted"); // fails: missing_error
}

#[gdextest::test]
fn missing_expected_panic(ctx: &TestContext) {
    ctx.expect_panic("wanted"); // fails: missing_expected_panic
}

#[gdextest::test]
async fn wait_times_out(ctx: &TestContext) {
    let node = ctx.add_child(Node::new_alloc());
    ctx.signal(&node, "renamed").timeout_ms(20).await; // fails: wait_times_out
    godot_error!("resumed");
}

#[gdextest::test]
async fn emitter_is_freed(ctx: &TestContext) {
    let mut node = ctx.add_child(Node::new_alloc());
    node.queue_free();
    ctx.signal(&node, "renamed").await; // fails: emitter_is_freed
}

#[gdextest::test]
fn unawaited_wait(ctx: &TestContext) {
    drop(ctx.until(|| false).timeout_ms(5)); // fails: unawaited_wait
}

#[gdextest::test]
async fn panic_while_a_wait_is_held(ctx: &TestContext) {
    let later = ctx.frames(9);
    assert_eq!(ctx.tree().get_frame(), -1, "held"); // fails: panic_while_a_wait_is_held
    later.await;
}

#[gdextest::test]
fn unknown_signal(ctx: &TestContext) {
    ctx.record(&RefCounted::new_gd(), "typo"); // fails: unknown_signal
}

#[gdextest::test(timeout_ms = 300)]
fn endless_loop() {
    loop {
        std::thread::sleep(Duration::from_millis(50));
    }
}

#[gdextest::test(timeout_ms = 300)]
async fn endless_waits(ctx: &TestContext) {
    loop {
        ctx.frames(1).await;
    }
}

#[gdextest::test]
fn tracked_object_survives(ctx: &TestContext) {
    ctx.track(&Object::new_alloc()); // fails: tracked_object_survives
}

#[gdextest::test]
fn tracked_references_grow(ctx: &TestContext) {
    let object = RefCounted::new_gd();
    ctx.track(&object); // fails: tracked_references_grow
    std::mem::forget((object.clone(), object));
}

#[gdextest::test]
fn segfaults() {
    unsafe { std::ptr::without_provenance_mut::<u8>(8).write(1) }; // fails: segfaults
}

#[gdextest::test]
fn aborts() {
    std::process::abort(); // fails: aborts
}

#[gdextest::test]
#[case(2)]
#[case::odd(3)]
fn is_even(number: i32) {
    assert_eq!(number % 2, 0); // fails: is_even[odd]
}
