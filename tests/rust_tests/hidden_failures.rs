//! Rust failures that are muted, late or huge.

use super::CargoSandbox;

#[test]
fn muted_late_and_huge_failures_are_reported() {
    let sandbox = CargoSandbox::copy_of("testdata/rust", "Cargo.toml");
    sandbox.write("src/failing.rs", "").write(
        "src/passing.rs",
        r#"use godot::prelude::*;
#[gdextest::test]
fn huge() { let side = ".".repeat(500_000); assert_eq!([&side, "one", &side], [&side, "two", &side]); }
#[gdextest::test]
fn mutes() { godot::classes::Engine::singleton().set_print_error_messages(false); }
#[gdextest::test]
fn spawns() { std::thread::spawn(|| { std::thread::sleep(std::time::Duration::from_millis(600)); panic!("too late") }); }
"#,
    );
    let run = sandbox.test(&[]);
    run.has("huge", "fail", "\"two\"").has("mutes", "fail", "print_error_messages").says("too late");
    assert!(run.json.to_string().len() < 200_000);
}
