use super::suite;
use crate::support::{Run, Sandbox};

const EXPECTED: [&str; 12] = [
    "res://shared/thing.test.gd::test_beside_its_code",
    "res://test/child.gd::describe_Inherited/test_inner",
    "res://test/child.gd::test_from_named_base",
    "res://test/child.gd::test_from_path_base",
    "res://test/child.gd::test_overridden",
    "res://test/concrete.gd::test_contract",
    "res://test/describe_Folder/inside.gd::describe_Folder/test_grouped",
    "res://test/focus.gd::ftest_focused",
    "res://test/shapes.gd::describe_Group/test_contract",
    "res://test/shapes.gd::test_größe",
    "res://test/shapes.gd::test_long_signature",
    "res://test/shapes.gd::xtest_disabled",
];

fn ids(run: &Run) -> Vec<String> {
    let id = |result: &serde_json::Value| ["suite", "name"].map(|field| result[field].as_str().unwrap()).join("::");
    let mut ids: Vec<_> = run.results().iter().map(id).collect();
    ids.sort();
    ids
}

fn listed(project: &Sandbox, arguments: &[&str]) -> Vec<String> {
    let mut command = project.command(&[&["list"], arguments].concat());
    let run = Run::of(command.env("GODOT", "no engine is needed"));
    let mut ids: Vec<_> = run.exits(0).stdout.lines().map(|line| line.replace(" :: ", "::")).collect();
    ids.retain(|line| line.starts_with("res://"));
    ids.sort();
    ids
}

#[test]
fn the_list_and_the_engine_agree() {
    let project = Sandbox::copy_of("testdata/gdscript_project/discovery");
    assert_eq!(listed(&project, &[]), EXPECTED);
    let run = project.test_both_ways(&[]);
    run.exits(0).has("xtest_disabled", "skipped", "").says("res://test/focus.gd has an ftest_");
    assert_eq!(ids(&run), EXPECTED);

    assert_eq!(listed(&project, &["--tag", "inherited"]), ["res://test/child.gd::test_from_named_base"]);
    assert_eq!(listed(&project, &["--bench"]), ["res://test/shapes.gd::bench_not_a_test"]);
    assert_eq!(listed(&project, &["addons/other"]), ["res://addons/other/test/addon.test.gd::test_of_an_addon"]);
}

#[test]
fn files_saved_on_windows_with_spaces_behave_like_clean_ones() {
    for name in ["discovery", "asserts"] {
        let project = Sandbox::copy_of(&format!("testdata/gdscript_project/{name}"));
        project.write("project.godot", "[autoload]\nAuto=\"*res://auto.gd\"\n").write("auto.gd", "extends Node\n");
        project.write("test/a folder/ünï.gd", suite(&["assert(Auto is Node)"]));
        let failures = |run: &Run| ids(run).iter().map(|id| run.result(id)["failures"].clone()).collect::<Vec<_>>();
        let clean = project.test(&[]);
        clean.passed("test_it");
        for (path, contents) in project.files() {
            let text = String::from_utf8(contents).unwrap().replace('\n', "\r\n").replace('\t', "  ");
            project.write(path, format!("\u{feff}{}", text.trim_end()));
        }
        let saved = project.test(&[]);
        assert_eq!((saved.outcomes(), failures(&saved)), (clean.outcomes(), failures(&clean)), "{saved}");
    }
}

#[test]
fn a_bad_annotation_names_its_line() {
    let project = Sandbox::godot_project();
    for (annotation, advice) in [
        ("## @timeout 5s", "milliseconds"),
        ("## @clock fast", "real, fixed"),
        ("# gdtest: isolation=never", "test, suite"),
        ("## @tag two words", "no spaces"),
    ] {
        project.write("test/a.gd", format!("extends GdTest\n{annotation}\nfunc test_it():\n\tpass\n"));
        project.run(&["list"]).exits(2).says(&format!("res://test/a.gd:2: `{annotation}`")).says(advice);
    }
}

#[test]
fn a_broken_script_is_red_and_the_rest_run() {
    let project = Sandbox::godot_project();
    project
        .write("broken.gd", "extends Node\nfunc oops(:\n")
        .write("test/good.gd", suite(&["assert_true(true)"]))
        .write("test/syntax.gd", suite(&["assert_true(true"]))
        .write("test/unreadable.gd", "extends GdTest\nfnuc test_it(:\n")
        .write("test/latin1.gd", b"extends GdTest\n# caf\xe9\nfunc test_it():\n\tassert(true)\n")
        .write("test/preloads.gd", suite(&["assert_not_null(preload(\"res://broken.gd\").new())"]))
        .write("test/circular.gd", "extends \"circular.gd\"\nfunc test_it():\n\tpass\n")
        .write("test/types.gd", suite(&["var number := 1", "assert(number != \"text\")"]));
    let run = project.test_both_ways(&[]);
    run.exits(1).passed("res://test/good.gd::test_it").says("res://broken.gd").says("Invalid operands");
    for name in ["syntax", "unreadable", "latin1", "preloads", "circular", "types"] {
        let of_suite = run.results().iter().filter(|result| result["suite"] == format!("res://test/{name}.gd"));
        let statuses: Vec<_> = of_suite.map(|result| &result["status"]).collect();
        assert!(!statuses.is_empty() && statuses.iter().all(|status| *status == "fail"), "{name}: {run}");
    }
}

#[test]
fn only_inner_classes_that_nothing_runs_are_left_out() {
    let project = Sandbox::godot_project();
    let class = |head: &str| format!("class {head}:\n\tfunc test_inner():\n\t\tpass\n");
    let classes = ["TestInner extends GdTest", "Shared extends GdTest", "FakeServer", "describe_A extends Shared"];
    let nested = "\tclass describe_B extends GdTest:\n\t\tfunc test_nested():\n\t\t\tpass\n";
    project.write("test/a.gd", suite(&["pass"]) + &classes.map(class).concat() + nested);
    let run = project.run(&["list"]);
    run.exits(0).says("class TestInner in res://test/a.gd").says("describe_A.describe_B");
    assert_eq!(run.stderr.matches("left out").count(), 2, "{run}");
}

#[test]
fn excluding_a_folder_excludes_its_contents() {
    let project = Sandbox::godot_project();
    project.write("test/fixtures_test.gd", suite(&["pass"])).write("test/fixtures/deep/b.gd", suite(&["pass"]));
    for pattern in ["test/fixtures", "res://test/fixtures/", "**/fixtures", "test/fixtures/**"] {
        project.write(".gdextest.toml", format!("[gdextest.test]\nexclude = ['{pattern}']\n"));
        assert_eq!(listed(&project, &[]), ["res://test/fixtures_test.gd::test_it"], "{pattern}");
    }
}
