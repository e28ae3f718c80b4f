//! Reporter and fixture plugins.

use crate::support::Sandbox;

#[test]
fn plugins_hear_of_everything_in_order() {
    let project = Sandbox::copy_of("testdata/gdscript_api/plugins");
    let journal = project.root.join("journal");
    let run = project.test_with(&["--jobs", "1"], |command| _ = command.env("JOURNAL", &journal));
    run.exits(1).says("ignored the plugin res://missing.gd").says("ignored the plugin res://journal.gd");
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
    assert_eq!(project.read("journal").lines().collect::<Vec<_>>().join(", "), expected.join(", "));
}
