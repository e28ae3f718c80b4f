use crate::gdscript_api::api::assert_exactly_the_marked_lines_fail;
use crate::support::Sandbox;

#[test]
fn suites_run_in_clones_of_an_editor_that_has_the_plugins() {
    let project = Sandbox::copy_of("testdata/games/editor");
    let files = project.files();
    let run = project.test(&[]);
    assert_exactly_the_marked_lines_fail(&project, run.exits(1));
    run.says("so not to res://test/game.gd").passed("test_follows_the_config");
    assert!(!run.to_string().contains("fresh engines"), "{run}");
    let leaky: Vec<_> = run.outcomes().into_iter().filter(|outcome| outcome.contains("leaky")).collect();
    assert!(leaky.len() == 1 && leaky[0].contains("test_lost_node"), "{run}");
    assert!(project.files() == files, "the editor changed the project");
}
