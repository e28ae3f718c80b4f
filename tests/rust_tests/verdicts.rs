//! Every way in which a Rust test can end.

use serde_json::json;

use super::{CargoSandbox, share_builds};

fn ways() -> CargoSandbox {
    CargoSandbox::copy_of("testdata/rust", "Cargo.toml")
}

/// `file:line` of the comment that marks where the test `name` fails.
fn marked_place(sandbox: &CargoSandbox, name: &str) -> String {
    let find = |file| {
        let index = sandbox.read(file).lines().position(|line| line.ends_with(&format!("// fails: {name}")))?;
        Some(format!("{file}:{} ", index + 1))
    };
    ["src/failing.rs", "src/lib.rs"].into_iter().find_map(find).unwrap_or_else(|| panic!("{name} is not marked"))
}

#[test]
fn each_test_gets_its_verdict() {
    let sandbox = ways();
    let run = sandbox.lint_and_test_both_ways();
    run.exits(1);

    let failures = [
        ("assertion", "left: 2"),
        ("assertion_after_a_wait", "late"),
        ("returned_error", "InvalidDigit"),
        ("missing_panic", "did not panic"),
        ("wrong_panic", "containing \"this\""),
        ("should_panic_covers_only_the_body", "elsewhere"),
        ("panic_in_func", "boom in a func"),
        ("panic_in_virtual", "boom in process"),
        ("panic_in_task", "boom in a task"),
        ("panic_on_thread", "boom on a thread"),
        ("panic_in_teardown", "boom in a teardown"),
        ("panic_past_a_replaced_hook", "unheard"),
        ("panic_before_skip", "caught"),
        ("engine_error", "unwanted"),
        ("missing_error", "there was none"),
        ("missing_expected_panic", "there was none"),
        ("wait_times_out", "timed out: signal(\"renamed\")"),
        ("emitter_is_freed", "was freed"),
        ("unawaited_wait", "never awaited"),
        ("panic_while_a_wait_is_held", "held"),
        ("unknown_signal", "no signal \"typo\""),
        ("tracked_object_survives", "still alive"),
        ("tracked_references_grow", "from 1 to 2"),
        ("is_even[odd]", "left: 1"),
    ];
    for (name, cause) in failures {
        run.has(name, "fail", cause).has(name, "fail", &marked_place(&sandbox, name));
        assert_eq!(run.result(name)["failures"].as_array().unwrap().len(), 1, "{:#}", run.result(name));
    }
    run.has("panic_in_deferred_call", "fail", &marked_place(&sandbox, "panic_in_deferred_call"));
    run.has("panic_in_a_dependency", "fail", "Nobody").has("segfaults", "crashed", crate::support::death_by("SIGSEGV"));
    for name in ["panic_in_a_dependency", "segfaults", "aborts"] {
        let frames = run.result(name)["failures"][0]["stack"].as_array().unwrap();
        let outermost = frames.last().unwrap();
        let place = format!("{}:{} ", outermost["file"].as_str().unwrap(), outermost["line"]);
        assert_eq!(place, marked_place(&sandbox, name), "{frames:#?}");
    }
    run.has("endless_loop", "fail", "timed out").has("endless_waits", "fail", "timed out");
    run.has("ways::failing.aborts", "crashed", crate::support::death_by("SIGABRT")).passed("is_even[2]");
    run.says("boom after the last test");
    let is_late = |result: &&serde_json::Value| result["failures"].to_string().contains("boom after the last test");
    assert_eq!(run.results().iter().filter(is_late).count(), 1, "{run}");

    let passing: Vec<_> = run.results().iter().filter(|result| result["suite"] == "ways::passing").collect();
    assert_eq!(passing.len(), 13, "{run}");
    for result in passing {
        let name = result["name"].as_str().unwrap();
        let status = if name.starts_with("ignored") || name == "skips_itself" { "skipped" } else { "pass" };
        let marks = if name == "leaks_a_node" { json!(["leaky"]) } else { json!([]) };
        let actual = result.get("marks").cloned().unwrap_or(json!([]));
        assert_eq!((&result["status"], actual), (&json!(status), marks), "{result:#}");
    }
    assert!(run.result("ignored").to_string().contains("not today"), "{run}");

    let quick = sandbox.test(&["--tag", "quick"]);
    assert_eq!(quick.exits(0).passed("tagged").results().len(), 1);

    let case = sandbox.test(&["ways::failing.is_even[odd]"]);
    assert_eq!(case.exits(1).has("is_even[odd]", "fail", "").results().len(), 1);
    sandbox.test(&["ways::passing.starts_afresh[3]"]).exits(4).says("\n  ways::passing.starts_afresh[2]");

    // One engine runs every suite, and a test that replaced the panic hook does not silence the next.
    let shared = sandbox.test(&["--isolation", "none"]);
    shared.has("panic_before_skip", "fail", "caught").passed("counts_frames").passed("starts_afresh[2]");
}

#[test]
fn a_test_that_is_never_compiled_fails_the_run() {
    let sandbox = super::example();
    let test = "#[gdextest::test]\nfn it() {}\n";
    let modules =
        format!("#[cfg(test)]\nmod inline {{\n{test}}}\n#[cfg(test)]\nmod guarded;\n#[cfg(any())]\nmod meant;\n");
    sandbox.write("rust/src/lib.rs", format!("{}{modules}/*\n{test}*/", sandbox.read("rust/src/lib.rs")));
    for file in ["src/guarded", "src/meant", "src/orphan", "tests/it"] {
        sandbox.write(format!("rust/{file}.rs"), test);
    }
    let run = sandbox.test(&[]);
    let message = run.exits(1).result("gdextest.left_out")["failures"][0]["message"].as_str().unwrap();
    let files: Vec<_> = message.split([' ', ':']).filter(|word| word.ends_with(".rs")).collect();
    assert_eq!(files, ["rust/src/orphan.rs", "rust/tests/it.rs"]);
    run.passed("arena::inline.it").passed("arena::guarded.it");
    sandbox.test(&["arena::health::tests"]).exits(0);
}

#[test]
fn a_broken_boot_is_explained() {
    let sandbox = ways();
    let run = sandbox.test(&["--features", "duplicate-class", "ways::passing.tagged"]);
    run.exits(2).says("could not register a class").says("Sprite2D");
    sandbox.test(&["--features", "panic-at-boot", "ways::passing.tagged"]).exits(1).says("the initialiser broke");
}

#[cfg(unix)]
#[test]
fn with_panic_abort_a_panic_is_a_crash_of_its_test() {
    use std::os::unix::fs::PermissionsExt;

    let sandbox = ways();
    // The crate that links decides how panics end. A profile would compile `godot` again.
    sandbox.write("abort", "#!/bin/sh\nexec \"$@\" -C panic=abort\n");
    let wrapper = sandbox.root.join("abort");
    std::fs::set_permissions(&wrapper, std::fs::Permissions::from_mode(0o755)).unwrap();
    let run = sandbox.test_with(&["--filter", "assertion,panic_on_thread,tagged"], |command| {
        share_builds(command).env("RUSTC_WORKSPACE_WRAPPER", &wrapper);
    });
    run.exits(1).has("assertion", "crashed", &marked_place(&sandbox, "assertion")).passed("tagged");
    run.has("panic_on_thread", "crashed", "").says("boom on a thread");
    assert_eq!(run.results().len(), 3, "{run}");
}

#[test]
fn misuse_is_a_compile_error_at_its_line() {
    let sandbox = ways();
    let source = "#[gdextest::test(timeout = 5)]\nfn a() {}\n#[gdextest::test]\nfn b() -> bool { false }\n\
                  #[gdextest::test]\n#[case(\"x\")]\nfn c(_: i32) {}\n";
    sandbox.write("src/passing.rs", source);
    let run = sandbox.test(&[]);
    run.exits(2).says("unknown option `timeout`").says("src/passing.rs:1:18");
    run.says("a test cannot return `bool`").says("src/passing.rs:4:4").says("src/passing.rs:6:8");
}
