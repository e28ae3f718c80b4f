//! The example, and the shapes that Cargo projects have.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};

use super::{CargoSandbox, ENTRY, example, extension_manifest, gdextension, target_dir, test_crate};
use crate::support::{Run, Sandbox};

#[test]
fn the_example_passes_and_is_left_alone() {
    let sandbox = example();
    let before = sandbox.files();
    let run = sandbox.lint_and_test_both_ways();
    run.exits(0).passed("arena::health::tests.damage_lowers_points[overkill]");
    run.passed("res://test/health_test.gd::test_the_player_dies_of_one_big_hit");
    assert_eq!(run.results().len(), 9, "{run}");
    assert_eq!(sandbox.test(&["rust/src/mover.rs", "--deny", "risky,leaky"]).exits(0).results().len(), 2);
    assert_eq!(sandbox.files(), before);

    let settings = sandbox.read("godot/project.godot") + "\n[application]\nrun/main_scene=\"res://player.tscn\"\n";
    sandbox.write("godot/project.godot", settings + "[autoload]\nHud=\"*res://hud.gd\"\n");
    sandbox.write("godot/hud.gd", "extends Node\n@onready var title = get_tree().current_scene.name\n");
    sandbox.test(&["rust/src/mover.rs"]).exits(1).has("(startup)", "fail", "main_scene = true");
    sandbox.write(".gdextest.toml", "[gdextest.test]\nmain_scene = true\n[gdextest.host]\nmode = 'editor'\n");
    sandbox.test(&["rust/src/mover.rs"]).exits(0).says("does not apply to Rust tests");
}

#[test]
fn the_editors_library_never_gains_test_code() {
    let sandbox = example();
    let library = target_dir().join(format!("debug/{DLL_PREFIX}arena{DLL_SUFFIX}"));
    let has_tests = || String::from_utf8_lossy(&std::fs::read(&library).unwrap()).contains("death_is_announced_once");
    let compiled = |run: &Run| run.exits(0).stderr.matches("Compiling").count();
    let test = || sandbox.test(&["--filter", "death_is_announced_once"]);

    sandbox.cargo("rust", &["build"]).exits(0);
    assert!(!test().exits(0).stderr.contains("Compiling godot"));
    assert!(!has_tests());
    assert_eq!(compiled(&test()), 0);
    assert!(compiled(&sandbox.cargo("rust", &["build"])) <= 1);
    assert!(!has_tests());
    assert!(compiled(test().passed("death_is_announced_once")) <= 1);

    sandbox.write("rust/src/health.rs", sandbox.read("rust/src/health.rs").replace("damage(120)", "damage(121)"));
    test().exits(1);
}

#[test]
fn a_cpp_suite_calls_the_extension() {
    let sandbox = example();
    let suite = r#"
        #include <gdextest/assert.h>
        #include <gdextest/engine_value.h>
        #include <gdextest/registry.h>
        GDEX_TEST(rust, is_in_reach) {
            const auto health = gdextest::EngineValue::instantiate("Health");
            health.call("damage", 30);
            GDEX_EXPECT_EQ(health.call("get", "points").to_int(), 70);
            health.call("queue_free");
        }
    "#;
    sandbox.write("tests/rust.cpp", suite);
    sandbox.test(&[]).exits(0).passed("rust.is_in_reach").passed("death_is_announced_once");
}

#[test]
fn an_archive_runs_without_cargo() {
    let sandbox = example();
    sandbox.run(&["archive", "--output", "tests.tar.gz"]).exits(0);
    let shard = Sandbox::new();
    let archive = sandbox.root.join("tests.tar.gz");
    let run = shard.test_with(&["--archive", archive.to_str().unwrap()], |command| _ = command.env("PATH", ""));
    assert_eq!(run.exits(0).results().len(), 9, "{run}");
    assert_eq!(run.result("arrives_at_its_goal")["file"], "rust/src/mover.rs");
    let gate = shard.run(&["test", "--archive", archive.to_str().unwrap(), "--coverage", "--min-coverage", "1"]);
    gate.exits(2).says("Rust has no coverage counters");
}

/// An extension with one class, and one test that needs the class `needs`.
fn write_extension(sandbox: &Sandbox, name: &str, class: &str, needs: &str) {
    let optional = format!("gdextest = {{ path = {}, optional = true }}\n", test_crate());
    sandbox.write(format!("{name}/Cargo.toml"), extension_manifest(name) + &optional);
    let source = format!(
        "{ENTRY}#[derive(GodotClass)] #[class(init)] pub struct {class} {{}}\n\
         #[cfg(feature = \"gdextest\")] #[gdextest::test]\n\
         fn sees_class() {{ assert!(godot::classes::ClassDb::singleton().class_exists(\"{needs}\")); }}\n"
    );
    sandbox.write(format!("{name}/src/lib.rs"), source);
}

#[test]
fn a_workspace_has_several_libraries_projects_and_a_test_crate() {
    let sandbox = CargoSandbox::new();
    let members = "[workspace]\nresolver = \"2\"\nmembers = [\"left-side\", \"right\", \"rival\", \"checks\"]\n";
    sandbox.write("Cargo.toml", members);
    sandbox.lock("Cargo.lock");
    write_extension(&sandbox, "left-side", "Left", "Right");
    write_extension(&sandbox, "right", "Right", "Left");
    write_extension(&sandbox, "rival", "Left", "Left");
    sandbox.write("game/project.godot", "config_version=5\n").write("other/project.godot", "config_version=5\n");
    sandbox.write("game/left.gdextension", gdextension("../left-side/target/some-triple/debug/libleft_side.so"));
    sandbox.write("game/addons/right/right.gdextension", gdextension("../target/debug/libright.so"));
    sandbox.write("other/rival.gdextension", gdextension("bin/renamed.so"));
    sandbox.write("other/marker.txt", "");
    let in_its_project = "#[cfg(feature = \"gdextest\")] #[gdextest::test]\n\
                          fn sees_file() { assert!(godot::classes::FileAccess::file_exists(\"res://marker.txt\")); }";
    sandbox.write("rival/src/lib.rs", sandbox.read("rival/src/lib.rs") + in_its_project);
    let dependencies = format!("right = {{ path = \"../right\" }}\ngdextest = {{ path = {} }}\n", test_crate());
    sandbox.write("checks/Cargo.toml", extension_manifest("checks") + &dependencies);
    let checks = "use godot::prelude::*;\n#[gdextest::test]\n\
                  fn from_outside() { assert_eq!(right::Right::new_gd().get_class(), \"Right\"); }\n";
    sandbox.write("checks/src/lib.rs", checks);

    let run = sandbox.test(&[]);
    run.exits(0).passed("left_side.sees_class").passed("right.sees_class").passed("rival.sees_class");
    assert_eq!(run.passed("rival.sees_file").passed("checks.from_outside").results().len(), 5, "{run}");

    let run = sandbox.test(&["-p", "left-side"]);
    assert_eq!(run.exits(0).passed("left_side.sees_class").results().len(), 1);
    sandbox.test(&["-p", "left"]).exits(2).says("the project has").says("left-side");
}

#[test]
fn tests_under_cfg_test_without_the_dev_dependency_are_missed_aloud() {
    let sandbox = example();
    sandbox.write("rust/Cargo.toml", as_feature(&sandbox.read("rust/Cargo.toml")));
    sandbox.test(&[]).exits(1).has("left_out", "fail", "[dev-dependencies]").passed("test_damage_lowers_points");
}

/// The example's manifest, with the test crate behind a feature.
fn as_feature(manifest: &str) -> String {
    manifest.replace("[dev-dependencies]\ngdextest = {", "gdextest = { optional = true,")
}

#[test]
fn two_copies_of_godot_are_explained() {
    let sandbox = CargoSandbox::new();
    let manifest = extension_manifest("forked").replace("godot = \"0.5\"", "godot = { path = \"fork\" }");
    sandbox.write("Cargo.toml", format!("{manifest}gdextest = {{ path = {} }}\n", test_crate()));
    sandbox.write("src/lib.rs", "");
    // Turns on the features that the shared build of the registry's copy has.
    let fork = "[package]\nname = \"godot\"\nversion = \"0.5.99\"\nedition = \"2021\"\n\n\
                [dependencies]\nreal = { package = \"godot\", version = \"0.5\" }\n";
    sandbox.write("fork/Cargo.toml", fork).write("fork/src/lib.rs", "");
    sandbox.lock("Cargo.lock");
    sandbox.test(&[]).exits(2).says("two copies of the `godot` crate").says("[patch.crates-io]");
    sandbox.run(&["doctor"]).exits(2).says("two copies of the `godot` crate");
}

#[test]
fn the_first_build_tags_the_target_directory_and_gets_the_flags() {
    let sandbox = CargoSandbox::new();
    // Without `godot`, a target directory of its own costs nothing.
    let manifest = extension_manifest("tiny").replace("godot = \"0.5\"", "[features]\ngdextest = []\nextra = []");
    sandbox.write("Cargo.toml", manifest);
    let source = "#[cfg(all(feature = \"extra\", not(debug_assertions)))]\n#[no_mangle]\nextern \"C\" fn entry() {}\n";
    sandbox.write("src/lib.rs", source);
    let build = |flags: &[&str]| Run::of(sandbox.command(&["build"]).args(flags).env_remove("CARGO_TARGET_DIR"));
    build(&["--release", "--features", "extra"]).exits(0);
    assert!(sandbox.exists("target/CACHEDIR.TAG"));
    Run::of(sandbox.command(&["--bench", "--features", "extra"]).env_remove("CARGO_TARGET_DIR")).exits(4);
    build(&["--features", "extra"]).exits(2).says("no entry point");
}

#[test]
fn doctor_names_the_api_feature_for_an_older_engine() {
    let sandbox = example();
    sandbox.run(&["doctor"]).exits(0).says("crate arena: tests run in godot/project.godot");
    let too_new = "godot = { version = \"0.5\", features = [\"api-4-99\"] }";
    sandbox.write("rust/Cargo.toml", sandbox.read("rust/Cargo.toml").replace("godot = \"0.5\"", too_new));
    sandbox.run(&["doctor"]).exits(2).says("give it the feature \"api-4-");
}

#[test]
fn the_tests_of_a_workspaces_libraries_run_in_the_extension() {
    let sandbox = example();
    let manifest = sandbox.read("rust/Cargo.toml").replace("[dependencies]", "[dependencies]\nlogic.path = \"logic\"");
    sandbox.write("rust/Cargo.toml", as_feature(&manifest));
    for file in ["rust/src/health.rs", "rust/src/mover.rs"] {
        sandbox.write(file, sandbox.read(file).replace("cfg(test)", "cfg(feature = \"gdextest\")"));
    }
    sandbox.write("rust/src/lib.rs", sandbox.read("rust/src/lib.rs") + "use logic as _;\n");
    let test = "#[cfg(feature = \"gdextest\")]\n#[gdextest::test]\nfn is_red() { panic!(\"ran\") }\n";
    for (name, dependency, import) in [("logic", "deep.path = \"../deep\"", "use deep as _;\n"), ("deep", "", "")] {
        let package = format!("[package]\nname = \"{name}\"\nedition = \"2021\"\n[dependencies]\n{dependency}\n");
        let gdextest = format!("gdextest = {{ path = {}, optional = true }}\n", test_crate());
        sandbox.write(format!("rust/{name}/Cargo.toml"), package + &gdextest);
        sandbox.write(format!("rust/{name}/src/lib.rs"), format!("{import}{test}"));
    }
    let run = sandbox.test(&[]);
    run.exits(1).has("logic.is_red", "fail", "ran").has("deep.is_red", "fail", "ran");
    assert!(!run.stdout.contains("left_out"), "{run}");
}
