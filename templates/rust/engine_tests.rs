//! Tests that run inside the engine: `cargo xtask gdextest`.

use gdextest::TestContext;
use godot::prelude::*;

#[gdextest::test]
async fn a_node_enters_the_tree(ctx: &TestContext) {
    let node = ctx.add_child(Node::new_alloc());
    ctx.frames(1).await;
    assert!(node.is_inside_tree());
}
