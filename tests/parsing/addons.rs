use crate::support::Sandbox;

const FUNCTION: &str = "static func one():\n\treturn 1\n";

fn counted(project: &Sandbox, flags: &[&str]) -> Vec<String> {
    project.test(&[&["--coverage"], flags].concat()).exits(0);
    project.read("coverage/lcov.info").lines().filter_map(|line| line.strip_prefix("SF:")).map(String::from).collect()
}

#[test]
fn coverage_counts_only_the_addons_that_the_repository_makes() {
    let project = Sandbox::godot_project();
    project
        .write("addons/made/a.gd", format!("class_name Made\n{FUNCTION}"))
        .write("addons/vendor/v.gd", FUNCTION)
        .write("test/a.gd", "extends GdTest\nfunc test_one():\n\tassert_eq(Made.one(), 1)\n");
    assert_eq!(counted(&project, &[]), ["addons/made/a.gd"], "there is no game, and the tests use it");

    project.write("test_tube.gd", FUNCTION);
    assert_eq!(counted(&project, &[]), ["test_tube.gd"], "a game uses both");
    assert_eq!(counted(&project, &["--coverage-exclude", "!addons/vendor/**"]), ["addons/vendor/v.gd", "test_tube.gd"]);

    project.write("project.godot", "config_version=5\n[application]\nconfig/name=\"Godot Made\"\n");
    assert_eq!(counted(&project, &[]), ["addons/made/a.gd", "test_tube.gd"], "the project has its name");
}

#[test]
fn a_file_that_is_no_coverage_report_is_not_replaced() {
    let project = Sandbox::godot_project();
    project.write("coverage/lcov.info", "notes").write("test/a.gd", "extends GdTest\nfunc test_it():\n\tpass\n");
    project.run(&["--coverage"]).exits(2).says("refusing to replace");
    assert_eq!(project.read("coverage/lcov.info"), "notes");
}
