//! `--changed-only`, `--watch`, `--debug`, `--sanitize` and the editor panel, in a project with Rust.
#![cfg(target_os = "linux")]

use std::collections::BTreeSet;
use std::path::Path;

use super::{CargoSandbox, example, extension_manifest, share_builds, target_dir, test_crate};
use crate::analyses::changed::commit;
use crate::debugging::stops_at;
use crate::gdscript_api::panel::{editor, install_driver, said};
use crate::support::{Run, checkout};
use crate::verdicts::watch::{Watching, assert_round};

/// The example, with a C++ suite.
fn three_languages() -> CargoSandbox {
    let project = example();
    let suite = "#include <gdextest/assert.h>\n#include <gdextest/parameters.h>\n\
                 GDEX_TEST_P(sums, is_small, {1, 2}) { GDEX_EXPECT_LT(param, 3); }\n";
    project.write("tests/sums.cpp", suite);
    project
}

#[test]
#[ignore = "needs git"]
fn a_change_selects_the_tests_that_load_it() {
    let project = three_languages();
    let members = "members = [\"checks\", \"chores\"]\n";
    let checks = extension_manifest("checks") + &format!("gdextest = {{ path = {} }}\n", test_crate());
    let test = "#[gdextest::test]\nfn it() { assert!(!include_str!(\"notes.md\").is_empty()); }\n";
    let loads = "pub fn level() -> godot::obj::Gd<godot::classes::Script> { godot::tools::load(\"level.gd\") }\n";
    project
        .write("rust/Cargo.toml", project.read("rust/Cargo.toml") + members)
        .write("rust/src/lib.rs", project.read("rust/src/lib.rs") + loads)
        .write("rust/checks/Cargo.toml", checks)
        .write("rust/checks/src/lib.rs", format!("{}{test}", super::ENTRY))
        .write("rust/checks/src/notes.md", "Notes")
        .write("rust/chores/Cargo.toml", "[package]\nname = \"chores\"\nedition = \"2021\"\n")
        .write("rust/chores/src/main.rs", "fn main() {}\n")
        .write("godot/level.gd", "extends Node\nconst Enemy = preload(\"enemy.gd\")\n")
        .write("godot/enemy.gd", "extends Node\n")
        .write("godot/menu.gd", "extends Node\n");
    project.run(&["list"]).exits(0);
    commit(&project);
    for (file, expected) in [
        ("godot/menu.gd", ""),
        ("rust/chores/src/main.rs", ""),
        ("godot/test/health_test.gd", "res"),
        ("tests/sums.cpp", "sums"),
        ("rust/checks/src/lib.rs", "checks"),
        ("rust/checks/src/notes.md", "checks"),
        ("godot/enemy.gd", "arena checks res"),
        ("godot/player.tscn", "arena checks res"),
        ("rust/src/mover.rs", "arena checks res sums"),
        ("rust/Cargo.toml", "arena checks res sums"),
    ] {
        project.write(file, project.read(file) + "\n");
        let run = project.run(&["list", "--changed-only"]);
        let owners: BTreeSet<_> =
            run.exits(0).stdout.lines().skip(1).flat_map(|id| id.split([':', '.']).next()).collect();
        assert_eq!(Vec::from_iter(owners).join(" "), expected, "{file}: {run}");
        commit(&project);
    }

    project.write("rust/src/health.rs", project.read("rust/src/health.rs").replace("before - amount", "before"));
    project.test(&["--changed-only"]).exits(1).has("test_damage_lowers_points", "fail", "");
}

#[test]
fn a_watch_follows_rust_through_a_build_error() {
    let project = example();
    let source = project.read("rust/src/health.rs");
    let mut watching = Watching::of(share_builds(&mut project.command(&["--watch"])));
    assert_round(watching.round(), &["9 passed"], &["changed"]);
    project.write("rust/src/health.rs", source.replace("before - amount", "before - typo"));
    assert_round(watching.round(), &["rust/src/health.rs changed", "could not build"], &["passed"]);
    project.write("rust/src/health.rs", source.replace("before - amount", "before"));
    assert_round(watching.round(), &["FAILED arena::health", "FAILED res://test/health_test.gd"], &["more changed"]);
}

#[test]
fn sanitized_cpp_runs_beside_rust_and_scripts() {
    let project = example();
    project.copy(&checkout().join("testdata/debugging"), "");
    let run = project.test(&["--sanitize", "address,undefined"]);
    run.exits(1).has("use_after_free", "crashed", "heap-use-after-free");
    assert_eq!(run.results().iter().filter(|result| result["status"] == "pass").count(), 10, "{run}");
}

fn stops_in_rust_tests(debugger: &str) {
    let project = example();
    for (test, place) in [
        ("arena::mover::tests.arrives_at_its_goal", "mover.rs:5"),
        ("arena::health::tests.death_is_announced_once", "health.rs:49"),
    ] {
        stops_at(share_builds(&mut project.command(&[debugger, test])), place);
    }
}

#[test]
#[ignore = "needs gdb"]
fn gdb_stops_in_rust_tests() {
    stops_in_rust_tests("--debug=gdb");
}

#[test]
#[ignore = "needs lldb"]
fn lldb_stops_in_rust_tests() {
    stops_in_rust_tests("--debug=lldb");
}

/// The editor starts as from a desktop: neither the tool nor Cargo is on its PATH.
#[test]
#[ignore = "needs git"]
fn the_panel_runs_and_watches_every_language() {
    let project = three_languages();
    install_driver(&project, "godot", "native.gd");
    project.cargo("rust", &["build"]).exits(0);
    let manifest =
        project.read("godot/arena.gdextension").replace("res://../rust/target", target_dir().to_str().unwrap());
    project.write("godot/arena.gdextension", manifest).write("extern/gdextest/.gdignore", "");
    commit(&project);
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_gdextest"), project.root.join("extern/gdextest/gdextest")).unwrap();

    let (home, real_home) = (tempfile::tempdir().unwrap(), std::env::home_dir().unwrap());
    std::fs::create_dir(home.path().join(".cargo")).unwrap();
    std::os::unix::fs::symlink(Path::new(env!("CARGO")).parent().unwrap(), home.path().join(".cargo/bin")).unwrap();
    let mut editor = editor(&project, "godot", home.path());
    editor.env("CARGO_HOME", std::env::var_os("CARGO_HOME").unwrap_or(real_home.join(".cargo").into()));
    let run = Run::of(share_builds(&mut editor).env("PATH", "/usr/bin:/bin"));
    let expected = [
        "all | Passed: 11 passed | unrun: []",
        "rust row | Passed: 2 passed | unrun: []",
        "cpp file | Passed: 2 passed | unrun: []",
        "rust edited | Failed: 5 failed, 6 passed | unrun: []",
        "cpp broken | Did not finish | true",
        "cpp mended | Failed: 5 failed, 7 passed | unrun: []",
        "failed | Failed: 5 failed | unrun: []",
    ];
    assert_eq!(said(&run), expected, "{run}");
}
