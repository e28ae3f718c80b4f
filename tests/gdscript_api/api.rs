//! Runs `testdata/gdscript_api/api`. There, a line that must fail ends in `# fails: <part of the message>`.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{project_with_suite, under_xvfb};
use crate::support::{Run, Sandbox, godot_cpp};

const CORPUS: &str = "testdata/gdscript_api/api";

/// The expected text by `res://` path and line, for the suites that `run` has results of.
fn marked_lines(project: &Sandbox, run: &Run) -> BTreeMap<(String, u64), String> {
    let mut marked = BTreeMap::new();
    for suite in run.results().iter().map(|result| result["suite"].as_str().unwrap()) {
        let Some(file) = suite.strip_prefix("res://") else { continue };
        for (line, text) in (1..).zip(project.read(file).lines()) {
            if let Some((_, expected)) = text.split_once("# fails: ") {
                marked.insert((suite.to_owned(), line), expected.to_owned());
            }
        }
    }
    marked
}

pub fn assert_exactly_the_marked_lines_fail(project: &Sandbox, run: &Run) {
    let mut marked = marked_lines(project, run);
    let mut surprises = Vec::new();
    for failure in run.results().iter().flat_map(|result| result["failures"].as_array().unwrap()) {
        let place = (failure["file"].as_str().unwrap().to_owned(), failure["line"].as_u64().unwrap());
        let message = failure["message"].as_str().unwrap();
        if marked.get(&place).is_some_and(|expected| message.contains(expected)) {
            marked.remove(&place);
        } else {
            surprises.push(format!("{}:{} {message}", place.0, place.1));
        }
    }
    assert!(marked.is_empty() && surprises.is_empty(), "did not fail: {marked:#?}\nfailed: {surprises:#?}");
}

#[test]
fn every_check_holds_and_fails_where_it_should() {
    let project = Sandbox::copy_of(CORPUS);
    let run = project.test_both_ways(&["--seed", "18446744073709551615"]);
    run.exits(1);
    let suites = project.files().keys().filter(|path| path.starts_with("test")).count();
    let reported: std::collections::BTreeSet<_> = run.results().iter().map(|result| result["suite"].as_str()).collect();
    assert_eq!(reported.len(), suites - 1, "all but the support file: {run}");
    assert_exactly_the_marked_lines_fail(&project, &run);
    for result in run.results() {
        let has_failures = !result["failures"].as_array().unwrap().is_empty();
        assert_eq!(result["status"] == "fail", has_failures, "{result:#}");
        let marks = result["marks"].to_string();
        assert!(!marks.contains("leaky") && !marks.contains("risky"), "{result:#}");
    }
    for skipped in ["test_skipped", "test_skipped_as_pending", "test_skipped_with_its_suite"] {
        run.has(skipped, "skipped", "");
    }
    run.has("test_skipped_before_its_checks", "skipped", "");
    run.has("describe_SkippingHook/test_skipped_by_its_hook", "skipped", "");
    for case in ["named", "1", "2", "named #3"] {
        run.passed(&format!("test_forms[{case}]"));
    }
    run.has("test_each_stands_alone[1]", "skipped", "").passed("test_each_stands_alone[2]");
    run.passed("describe_Inner/test_has_its_own_hooks").passed("res://test/inheriting.gd::test_is_in_the_tree");
    run.has("test_shrinking", "fail", "--seed 18446744073709551615");
}

#[test]
fn a_projects_class_names_do_not_clash_with_the_addons_own() {
    let addon = Sandbox::copy_of("src/addon").files();
    let sources = String::from_utf8(addon.into_values().flatten().collect()).unwrap();
    let declaration = regex::Regex::new(r"(?m)^\s*(?:const|class|enum) ([A-Z][a-z]\w*)").unwrap();
    let project = Sandbox::copy_of(CORPUS);
    for name in declaration.captures_iter(&sources).map(|found| found[1].to_owned()) {
        if !name.starts_with("Gdt") {
            project.write(format!("own/{name}.gd"), format!("class_name {name}\n"));
        }
    }
    project.copy(&crate::support::checkout().join("src/addon/editor"), "addons/panel");
    assert_exactly_the_marked_lines_fail(&project, &project.test(&[]));
    let loads_panel =
        "extends GdTest\nfunc test_panel(): assert_true(load('res://addons/panel/plugin.gd').can_instantiate())";
    project.write("panel.gd", loads_panel).test(&["panel.gd"]).exits(0);
}

#[test]
fn a_case_runs_in_an_engine_that_never_listed_it() {
    let project = Sandbox::copy_of(CORPUS);
    let run = project.test(&["test/cases.gd", "--isolation", "test"]);
    assert_exactly_the_marked_lines_fail(&project, &run);
    run.passed("test_forms[2]").passed("test_nodes[1]");
}

#[test]
fn a_seed_repeats_the_inputs_of_forall() {
    let project = project_with_suite("func test_a():\n\tGdt.forall([Gdt.gen_int(0, 1 << 60)], func(_n): fail())\n");
    let original_input = |seed| {
        let run = project.test(&["--seed", seed]);
        let message: &Value = &run.result("test_a")["failures"][0]["message"];
        message.as_str().unwrap().lines().find(|line| line.starts_with("original input")).unwrap().to_owned()
    };
    let first = original_input("7");
    assert_eq!(first, original_input("7"));
    assert_ne!(first, original_input("8"));
}

#[test]
fn the_api_leaves_nothing_behind_when_the_engine_ends() {
    let project = Sandbox::copy_of(CORPUS);
    let temporary = tempfile::tempdir().unwrap();
    let arguments = ["--no-snapshot", "--isolation", "none", "--jobs", "1", "--raw-log", "engine.log"];
    let run = project.test_with(&arguments, |command| _ = command.env("TMPDIR", temporary.path()));
    assert_exactly_the_marked_lines_fail(&project, &run);
    let log = project.read("engine.log");
    assert!(log.contains("out of ammo") && !log.contains("at exit") && !log.contains("leaked"), "{log}");
    assert_eq!(temporary.path().read_dir().unwrap().count(), 0);
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs xvfb-run"]
fn input_works_in_a_window_too() {
    let project = Sandbox::copy_of(CORPUS);
    project.write(
        "test/window.gd",
        "extends GdTest\nfunc test_has_a_window():\n\tassert_eq(DisplayServer.get_name(), \"X11\")\n",
    );
    let renderer = "[rendering]\nrenderer/rendering_method=\"gl_compatibility\"\n";
    project.write("project.godot", project.read("project.godot") + renderer);
    let arguments = ["test/input.gd", "test/window.gd", "--display-mode", "windowed", "-j", "1", "--json", "out.json"];
    let run = Run::of(&mut under_xvfb(&project, &project.command(&arguments)));
    let run = Run { json: serde_json::from_str(&project.read("out.json")).unwrap(), ..run };
    assert_exactly_the_marked_lines_fail(&project, &run);
    run.passed("test_has_a_window").passed("test_typing");
}

#[test]
fn clicks_land_in_a_stretched_viewport() {
    let project = Sandbox::copy_of(CORPUS);
    let stretch = "[display]\nwindow/stretch/mode=\"canvas_items\"\nwindow/stretch/scale=1.25\n";
    project.write("project.godot", project.read("project.godot") + stretch);
    project.test(&["test/input.gd::test_typing"]).exits(0);
}

#[test]
#[ignore = "needs GODOT_CPP"]
fn an_extension_class_can_be_doubled() {
    let project = Sandbox::copy_of("examples/mixed");
    let suite = "extends GdTest\nfunc test_double():\n\tvar inventory = partial_mock(Inventory)\n\
                 \tassert_is(inventory, Inventory)\n\tinventory.add(2)\n\tassert_called_with(inventory, \"add\", [2])\n\
                 \tstub(inventory, \"add\", 7)\n\tassert_eq([inventory.add(1), inventory.get_count()], [7, 2])\n";
    project.write("project/test/double.gd", suite);
    project.test_with(&["res://test/double.gd"], |command| _ = command.env("GODOT_CPP", godot_cpp())).exits(0);
}

#[test]
fn the_example_is_green_and_shows_its_benchmark() {
    let project = Sandbox::copy_of("examples/gdscript");
    let before = project.files();
    assert_eq!(
        project.test(&["--deny", "risky,leaky,skipped", "--exclude-tag", "screenshot"]).exits(0).results().len(),
        11
    );
    project.run(&["--bench"]).exits(0).says("bench_for_streak").says("median");
    assert_eq!(project.files(), before);
}
