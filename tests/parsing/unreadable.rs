use crate::support::Sandbox;

/// The engine accepts it, and it is nested more deeply than gdextest reads.
fn function(name: &str) -> String {
    format!("static func {name}():\n\treturn {}1 + 1{}\n", "(".repeat(410), ")".repeat(410))
}

#[test]
fn a_suite_or_helper_that_only_the_engine_can_read_fails() {
    let project = Sandbox::godot_project();
    let test = "func test_it():\n\tassert_true(true)\n";
    project
        .write("test/a.gd", format!("extends GdTest\n{test}{}", function("deep")))
        .write("test/b.gd", format!("extends GdTest\n{test}\tload(\"res://used_support.gd\").deep()\n"))
        .write("used_support.gd", function("deep"))
        .write("unused_support.gd", function("deep"));
    let run = project.test(&[]);
    run.exits(1).says("cannot parse test/a.gd:5").says("cannot parse used_support.gd:2");
    assert!(!run.to_string().contains("unused_support"), "{run}");
    project.test(&["test/a.gd"]).exits(1);
    project.test(&["--no-rewrite"]).exits(1).says("cannot parse test/a.gd:5");
}

#[test]
fn coverage_and_mutation_fail_on_such_a_script() {
    let project = Sandbox::godot_project();
    project
        .write("game.gd", function("deep"))
        .write("test/a.gd", "extends GdTest\nfunc test_it():\n\tassert_eq(load(\"res://game.gd\").deep(), 2)\n");
    project.test(&[]).exits(0);
    project.test(&["--coverage"]).exits(1).says("0/2  game.gd").says("in a simpler way");
    project.run(&["--mutate", "game.gd"]).exits(1).says("gdextest cannot parse game.gd:2");
}
