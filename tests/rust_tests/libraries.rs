//! Tests in crates that are no extension, and the oldest `godot` that the test crate supports.

use super::{CargoSandbox, example, extension_manifest};

const CLASS: &str = r#"
use godot::prelude::*;

#[derive(GodotClass)]
#[class(init)]
pub struct Gem {}

#[cfg(test)]
mod tests {
    use super::*;

    fn answer() -> i32 { 42 }

    #[test]
    fn needs_no_engine() { assert_eq!(answer(), 42); }

    #[gdextest::test]
    fn is_registered() { assert_eq!(Gem::new_gd().get_class(), "Gem"); }
}
"#;

#[test]
fn every_crate_of_a_workspace_gets_tests_and_still_packages() {
    let sandbox = CargoSandbox::new();
    sandbox.write("Cargo.toml", "[workspace]\nresolver = \"2\"\nmembers = [\"plain\", \"entryless\"]\n");
    sandbox.lock("Cargo.lock");
    sandbox.write("plain/Cargo.toml", extension_manifest("plain").replace("\"cdylib\", ", ""));
    sandbox.write("entryless/Cargo.toml", extension_manifest("entryless"));
    sandbox.write("plain/src/lib.rs", CLASS).write("entryless/src/lib.rs", CLASS);
    sandbox.run(&["scaffold", "--apply"]).exits(0);

    let run = sandbox.test(&[]);
    run.exits(0).passed("plain::tests.is_registered").passed("entryless::tests.is_registered");
    assert!(run.results().len() == 4 && !run.stderr.contains("warning"), "{run}");
    let again = sandbox.test(&["-p", "plain"]);
    assert!(again.exits(0).results().len() == 2 && !again.stderr.contains("Compiling"), "{again}");
    sandbox.cargo("plain", &["test", "--lib"]).exits(0).says("needs_no_engine ... ok");

    sandbox.cargo("", &["package", "--workspace", "--no-verify", "--allow-dirty"]).exits(0);
    let package = super::target_dir().join("package/plain-0.1.0.crate");
    let mut unpack = sandbox.program("tar");
    let manifest = crate::support::Run::of(unpack.arg("-xzOf").arg(package).arg("plain-0.1.0/Cargo.toml"));
    assert!(!manifest.exits(0).says("[dependencies.godot]").stdout.contains("gdextest"), "{manifest}");
}

#[test]
fn the_oldest_godot_works() {
    let sandbox = CargoSandbox::new();
    // Without the default features it has only a few engine classes, and compiles in a third of the time.
    let oldest = "{ version = \"=0.5.0\", default-features = false }";
    sandbox.write("Cargo.toml", extension_manifest("early").replace("\"0.5\"", oldest)).write("src/lib.rs", CLASS);
    sandbox.run(&["scaffold", "--apply"]).exits(0);
    sandbox.test(&[]).exits(0).passed("early::tests.is_registered").passed("a_node_enters_the_tree");
    assert!(sandbox.read("Cargo.lock").contains("name = \"godot-core\"\nversion = \"0.5.0\""));
}

/// `--bench` would compile `godot` once more, with optimisation, so the measuring is tried in a test.
#[test]
fn measuring_gives_figures_and_benchmarks_stay_out_of_a_test_run() {
    let sandbox = example();
    let tests = r#"
        #[cfg(test)]
        #[gdextest::test]
        fn measures(ctx: &gdextest::TestContext) { ctx.measure_as("sum", || (0..100).sum::<i32>()); }
        #[cfg(test)]
        #[gdextest::bench]
        fn stays_out() {}
    "#;
    sandbox.write("rust/src/lib.rs", sandbox.read("rust/src/lib.rs") + tests);
    let run = sandbox.test(&["--filter", "measures,stays_out"]);
    assert_eq!(run.exits(0).results().len(), 1, "{run}");
    let timings = &run.result("measures")["timings"][0];
    assert!(timings["label"] == "sum" && timings["median_ms"].as_f64().unwrap() > 0.0, "{timings}");
}
