use crate::gdscript_api::api::assert_exactly_the_marked_lines_fail;
use crate::support::Sandbox;

#[test]
fn suites_run_in_clones_of_an_editor_that_has_the_plugins() {
    let project = Sandbox::copy_of("testdata/games/editor");
    let files = project.files();
    let run = project.test(&[]);
    assert_exactly_the_marked_lines_fail(&project, run.exits(1));
    run.says("so not to res://test/game.gd").passed("test_follows_the_config");
    assert_eq!(run.to_string().contains("fresh engines"), !cfg!(target_os = "linux"), "{run}");
    let leaky: Vec<_> = run.outcomes().into_iter().filter(|outcome| outcome.contains("leaky")).collect();
    assert!(leaky.len() == 1 && leaky[0].contains("test_lost_node"), "{run}");
    assert!(project.files() == files, "the editor changed the project");
}

#[test]
#[ignore = "needs git"]
fn a_change_to_a_plugin_selects_the_editor_suites() {
    let project = Sandbox::copy_of("testdata/games/editor");
    project.write("test/game.gd", "extends GdTest\nfunc test_it(): pass\n");
    crate::analyses::changed::commit(&project);
    project.write("addons/spawner/plugin.gd", project.read("addons/spawner/plugin.gd") + "# edited\n");
    let run = project.run(&["list", "--changed-only"]);
    run.exits(0).says("test/plugin.gd").says("test/tool.gd");
    assert!(!run.stdout.contains("test/game.gd"), "{run}");
}

#[test]
fn an_error_of_a_starting_plugin_fails_the_run() {
    let project = Sandbox::copy_of("testdata/games/editor");
    project.write("addons/spawner/plugin.gd", "@tool\nextends EditorPlugin\nfunc _enter_tree(): get_node('Gone')\n");
    let run = project.test(&["test/tool.gd", "--coverage"]);
    run.exits(1).has("(startup)", "fail", "Node not found").passed("test_follows_the_config");
    assert_eq!(run.result("(startup)")["failures"].as_array().unwrap().len(), 1, "the counters work there: {run}");
}
