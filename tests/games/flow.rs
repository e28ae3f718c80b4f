use serde_json::json;

use super::FLOW;
use crate::gdscript_api::api::assert_exactly_the_marked_lines_fail;
use crate::support::Sandbox;

#[test]
fn each_test_finds_the_scene_the_pace_and_the_input_as_they_were() {
    let project = Sandbox::copy_of(FLOW);
    let suites = ["test/scenes.gd", "test/input.gd", "test/shared_scene.gd", "test/main_scene.gd", "--deny", "leaky"];
    for run in [project.test_both_ways(&suites), project.test(&[&suites[..], &["--clock", "fixed"]].concat())] {
        assert_exactly_the_marked_lines_fail(&project, run.exits(1));
        assert_eq!(run.results().len(), 24, "{run}");
    }
}

#[test]
fn an_autoload_that_needs_the_main_scene_is_told_of_the_setting() {
    let project = Sandbox::copy_of(FLOW);
    project.write("store.gd", "extends Node\n@onready var play = get_tree().current_scene.get_node('Play')\n");
    project.write("test/a.gd", "extends GdTest\nfunc test_play(): assert_not_null(Store.play)\n");
    project.test(&["test/a.gd"]).exits(1).has("(startup)", "fail", "main_scene = true");

    project.write(".gdextest.toml", "[gdextest.test]\nmain_scene = true\n");
    project.test(&["test/a.gd"]).exits(0);

    project.write("project.godot", "config_version=5\n").write("test/a.gd", "extends GdTest\nfunc test_a(): pass\n");
    project.test(&["test/a.gd"]).exits(2).says("names no main scene");
}

#[test]
fn frames_and_waiting_benchmarks_give_numbers() {
    let project = Sandbox::copy_of(FLOW);
    let run = project.test(&["test/budgets.gd"]);
    assert_exactly_the_marked_lines_fail(&project, &run);
    let frames = &run.result("test_frames")["timings"][0];
    assert_eq!(json!([frames["label"], frames["of"], frames["iterations"]]), json!(["busy", "frame", 20]));
    assert!(frames["p95_ms"].as_f64().unwrap() >= 3.0, "{frames}");

    let run = project.test(&["test/budgets.gd", "--bench"]);
    let calls = &run.says("median").passed("bench_waiting").result("bench_waiting")["timings"][0];
    assert!(calls["iterations"] == 3 && calls["min_ms"].as_f64().unwrap() >= 2.0, "{calls}");
}
