use serde_json::{Value, json};

use super::FLOW;
use crate::support::Sandbox;

#[test]
fn what_a_test_loses_is_named_and_nothing_else_is_blamed() {
    let run = Sandbox::copy_of(FLOW).test_both_ways(&["test/leaks.gd"]);
    let noted = run.exits(0).results().iter().filter(|result| !result["notes"].is_null());
    let notes: Value = noted.map(|result| (result["name"].as_str().unwrap(), result["notes"].clone())).collect();
    let mut expected = json!({
        "test_lost_nodes": [
            "1 orphan node: Ghost (Sprite2D)",
            "2 orphan nodes: Level (Control, res://level.gd, res://level.tscn), with 1 more below",
        ],
        "test_lost_object": ["1 object never freed: Object", "1 object never freed: Inner (Object, res://test/leaks.gd)"],
        "test_lost_cycle": ["2 objects held by a reference cycle: Item (RefCounted, res://item.gd)"],
        "test_lost_lambda": ["1 object held by a reference cycle: Item (RefCounted, res://item.gd)"],
        "test_lost_rids": [
            "2 RIDs never freed: PhysicsServer2D.area_create",
            "1 RID never freed: RenderingServer.canvas_item_create",
        ],
    });
    if !cfg!(target_os = "linux") {
        // There, only nodes and RIDs can be listed.
        expected.as_object_mut().unwrap().retain(|test, _| test.ends_with("nodes") || test.ends_with("rids"));
    }
    assert_eq!(notes, expected, "{run}");
}
