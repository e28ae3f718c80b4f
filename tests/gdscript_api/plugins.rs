//! Reporter and fixture plugins.

use super::project_with_suite;
use crate::support::Sandbox;

#[test]
fn plugins_hear_of_everything_in_order() {
    let project = Sandbox::copy_of("testdata/gdscript_api/plugins");
    let journal = project.root.join("../journal");
    let run = project.test_with(&["--jobs", "1"], |command| _ = command.env("JOURNAL", &journal));
    run.exits(1);
    assert_eq!(run.results().len(), 4, "{run}");
    let around = |test: &str, end: &str| format!("start {test}, own before, before, own after, after, {end}");
    let expected = [
        "run of 4, before suite".to_owned(),
        around("test_pass", "pass"),
        around("test_fail", "fail [\"no\"]"),
        around("test_error", "error bad"),
        around("test_skip", "skip later"),
        "after suite, end 1 2 1".to_owned(),
    ];
    assert_eq!(project.read("../journal").lines().collect::<Vec<_>>().join(", "), expected.join(", "));
}

#[test]
fn a_plugin_that_cannot_be_used_is_red() {
    let project = project_with_suite("func test_a(): assert_true(true)\n");
    project.write("broken.gd", "extends Gdt.GdtFixture\nfunc after_each(:\n").write("other.gd", "extends Node\n");
    project
        .write(".gdextest.toml", "[gdextest.test]\nplugins = ['res://broken.gd', 'res://other.gd', 'res://gone.gd']");
    let run = project.test_both_ways(&[]);
    run.exits(1).passed("test_a").has("(startup)", "fail", "res://broken.gd:2 Parse Error");
    for plugin in ["broken", "other", "gone"] {
        run.has("(startup)", "fail", &format!("res://{plugin}.gd:1 `plugins` names this script"));
    }
}
