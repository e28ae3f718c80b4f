use crate::support::{Run, Sandbox};

fn git(project: &Sandbox, arguments: &[&str]) {
    let identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"];
    Run::of(project.program("git").args(identity).args(arguments)).exits(0);
}

pub fn commit(project: &Sandbox) {
    for arguments in [&["init", "-q"][..], &["add", "-A"], &["commit", "-qm", "Change"]] {
        git(project, arguments);
    }
}

fn game() -> Sandbox {
    let project = Sandbox::new();
    let suite = |body: &str| format!("extends GdTest\nfunc test_it():\n\tassert_not_null({body})\n");
    let scene = "[gd_scene format=3 uid=\"uid://level\"]\n\
        [ext_resource type=\"Script\" path=\"res://héro.gd\" id=\"1\"]\n\
        [node name=\"Hero\" type=\"Node\"]\nscript = ExtResource(\"1\")\n";
    project
        .write("README.md", "A game")
        .write("game/project.godot", "config_version=5\n[autoload]\nState=\"*res://state.gd\"\n")
        .write("game/state.gd", "extends Node\n")
        .write("game/sword.gd", "class_name Sword\n")
        .write("game/héro.gd", "extends Node\nvar weapon: Sword\n")
        .write("game/level.tscn", scene)
        .write("game/data/items.json", "[]")
        .write("game/test/by_class.gd", suite("Sword.new()"))
        .write("game/test/by_scene.gd", suite("load(\"uid://level\")"))
        .write("game/test/by_folder.gd", suite("FileAccess.open(\"res://data/%s.json\" % \"items\", FileAccess.READ)"))
        .write("game/test/by_autoload.gd", suite("State"));
    commit(&project);
    project
}

/// The names of the suite files that `flags` select.
fn selected(project: &Sandbox, flags: &[&str]) -> Vec<String> {
    let run = project.run(&[&["list"], flags].concat());
    let name = |line: &str| Some(line.strip_prefix("res://test/")?.split_once(".gd")?.0.to_owned());
    run.exits(0).stdout.lines().filter_map(name).collect()
}

#[test]
#[ignore = "needs git"]
fn a_change_selects_the_suites_that_reach_it() {
    let project = game();
    let all = ["by_autoload", "by_class", "by_folder", "by_scene"];
    let new_suite = project.read("game/test/by_class.gd");
    for (file, contents, expected) in [
        ("README.md", Some("More"), &[][..]),
        ("game/unused.gd", Some("extends Node\n"), &[]),
        ("game/héro.gd", Some("extends Node2D\n"), &["by_scene"]),
        ("game/sword.gd", Some("class_name Renamed\n"), &["by_class", "by_scene"]),
        ("game/sword.gd", None, &["by_class", "by_scene"]),
        ("game/level.tscn", None, &["by_scene"]),
        ("game/data/new.json", Some("{}"), &["by_folder"]),
        ("game/test/__snapshots__/by_class/0.gdsnap", Some("1"), &["by_class"]),
        ("game/test/new.gd", Some(&new_suite), &["new"]),
        ("game/state.gd", Some("extends Node2D\n"), &all),
        ("game/project.godot", Some("config_version=5\n"), &all),
        (".gdextest.toml", Some("[gdextest.test]\nretries = 1\n"), &all),
        ("src/native.cpp", Some(""), &all),
    ] {
        match contents {
            Some(contents) => _ = project.write(file, contents),
            None => std::fs::remove_file(project.root.join(file)).unwrap(),
        }
        assert_eq!(selected(&project, &["--changed-only"]), expected, "{file}: {contents:?}");
        git(&project, &["reset", "-q", "--hard"]);
        git(&project, &["clean", "-qfd"]);
    }
}

#[test]
#[ignore = "needs git"]
fn a_run_says_what_is_affected_and_is_green_when_nothing_is() {
    let project = game();
    project.test(&["--coverage", "--html-report"]).exits(0);
    let run = project.test(&["--changed-only"]);
    assert!(run.exits(0).says("0 of 4 test files").results().is_empty());

    project.write("game/sword.gd", "class_name Sword\nbroken\n");
    commit(&project);
    project.test(&["--changed-only"]).exits(0).says("0 of 4 test files");
    project.test(&["--changed-since", "HEAD~"]).exits(1).says("2 of 4 test files");
    project.test(&["--changed-only", "--filter", "no_such_test"]).exits(4);
}

#[test]
#[ignore = "needs git"]
fn a_git_error_is_an_error() {
    let project = game();
    project.test(&["--changed-since", "no-such-branch"]).exits(2).says("`no-such-branch` names no commit");
    std::fs::remove_dir_all(project.root.join(".git")).unwrap();
    project.test(&["--changed-only"]).exits(2).says("cannot tell what has changed");
}

#[test]
#[ignore = "needs git"]
fn native_changes_follow_includes_and_calls() {
    let project = Sandbox::copy_of("testdata/gdscript_project/native");
    let suite = |name: &str, code: &str| {
        let includes = "#include \"gdextest/assert.h\"\n#include \"gdextest/registry.h\"";
        format!("{includes}\n{code}\nGDEX_TEST({name}, it) {{ GDEX_EXPECT_EQ(helper(), 1); }}\n")
    };
    project
        .write("tests/one.h", "#define ONE 1\n")
        .write("tests/defines.cpp", suite("defines", "#include \"one.h\"\nint helper() { return ONE; }"))
        .write("tests/calls.cpp", suite("calls", "int helper();"));
    commit(&project);
    let everything = ["answer", "calls", "defines", "res://test/native.gd"];
    for (file, expected) in [
        ("tests/calls.cpp", &["calls"][..]),
        ("tests/one.h", &["calls", "defines"]),
        ("project/test/native.gd", &["res://test/native.gd"]),
        ("src/answer.h", &everything),
    ] {
        project.write(file, project.read(file) + "\n");
        let run = project.test(&["--changed-only"]);
        let mut suites: Vec<_> =
            run.exits(0).results().iter().map(|result| result["suite"].as_str().unwrap()).collect();
        suites.sort();
        assert_eq!(suites, expected, "{file}: {run}");
        commit(&project);
    }
}
