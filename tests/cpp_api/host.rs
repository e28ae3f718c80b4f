//! The life of the test library: entries, adapters, callbacks and traits.

use super::run_by_hand;
use crate::support::{Run, Sandbox, checkout};

const HOST: &str = "testdata/cpp_api/host";

fn test(sandbox: &Sandbox, fault: &str, arguments: &[&str]) -> Run {
    sandbox.write("../events", "").test_with(arguments, |command| {
        command.env("EVENTS", sandbox.root.join("../events")).env("FAULT", fault);
    })
}

fn whole_life() -> Vec<String> {
    let up = (0..4).flat_map(|level| ["extension", "first", "second"].map(|who| format!("{who} up {level}")));
    let down = (0..4).rev().flat_map(|level| ["second", "first", "extension"].map(|who| format!("{who} down {level}")));
    let run = ["ready", "bootstrap", "test", "shutdown"].map(String::from);
    up.chain(run).chain(down).chain(["static destructor".into()]).collect()
}

#[test]
fn hooks_run_in_order_with_and_without_the_tool() {
    let sandbox = Sandbox::copy_of(HOST);
    let events = || sandbox.read("../events").lines().map(String::from).collect::<Vec<_>>();
    // The extension is compiled in, so its manifest must not load it again, nor need its library.
    let manifest = "[configuration]\nentry_symbol=\"door_init\"\n[libraries]\ndebug=\"unbuilt.so\"\n";
    let config =
        sandbox.read(".gdextest.toml") + "[gdextest.fixture]\nnative_extensions = [\"res://door.gdextension\"]\n";
    sandbox.write("door.gdextension", manifest).write(".gdextest.toml", config);

    test(&sandbox, "", &["life", "--no-snapshot"]).exits(0);
    assert_eq!(events(), whole_life());

    test(&sandbox, "", &["life", "other", "traits", "-j1"]).exits(0);
    let count = |event: &str| events().iter().filter(|line| *line == event).count();
    assert!(count("shutdown") >= 4, "{:?}", events());
    assert_eq!([count("extension down 0"), count("static destructor")], [count("shutdown"); 2]);

    test(&sandbox, "test", &["life", "--keep-fixture"]).exits(1);
    let path = sandbox.write("../events", "").root.join("../events");
    let flags = ["--gdextest-run", "--gdextest-filter=life"];
    let by_hand = |fault| {
        run_by_hand(
            &sandbox,
            "build/gdextest/project",
            &[],
            &flags,
            &[("EVENTS", path.to_str().unwrap()), ("FAULT", fault)],
        )
    };
    by_hand("").exits(0);
    assert_eq!(events(), whole_life());
    by_hand("bootstrap").exits(2).says("fault in bootstrap");
    by_hand("shutdown").exits(1).says("fault in shutdown");
}

#[test]
fn a_fault_outside_the_tests_is_never_green() {
    let sandbox = Sandbox::copy_of(HOST);
    for fault in ["ready", "bootstrap"] {
        test(&sandbox, fault, &["life"]).exits(2).says(&format!("fault in {fault}"));
    }
    for snapshots in [&[][..], &["--no-snapshot"]] {
        let arguments = [&["life", "other"], snapshots].concat();
        test(&sandbox, "shutdown", &arguments).exits(1).passed("life.runs").says("fault in shutdown");
        test(&sandbox, "static destructor", &arguments)
            .exits(1)
            .passed("life.runs")
            .says(crate::support::death_by("SIGABRT"));
    }
    test(&sandbox, "", &["--gdextest-typo"]).exits(2).says("--gdextest-typo");
}

#[test]
fn traits_and_budgets_reach_the_tool() {
    let sandbox = Sandbox::copy_of(HOST);
    test(&sandbox, "", &["traits", "timing"]).exits(0).passed("traits.second").passed("timing.fixed");
    let selected = |arguments: &[&str]| -> Vec<String> {
        let run = test(&sandbox, "", arguments);
        let mut names: Vec<_> = run.results().iter().map(|result| result["name"].as_str().unwrap().into()).collect();
        names.sort();
        names
    };
    assert_eq!(selected(&["--tag", "shared", "--exclude-tag", "own"]), ["first"]);
    assert_eq!(selected(&["--tag", "slow", "--exclude-tag", "unit"]), ["second"]);
    assert_eq!(selected(&["--tag", "async"]), ["fixed"]);
    test(&sandbox, "", &["timing.budgets", "--gdextest-timeout-ms=99"]).has("budgets", "fail", "actual:   99");
}

/// Runs the project with a custom entry and adapter under the tool, and then by hand.
pub fn check_custom_entry(entry: &str, mode: &str) {
    let sandbox = Sandbox::copy_of("testdata/cpp_api/custom");
    let config = sandbox.read(".gdextest.toml") + mode;
    let failing =
        "#include \"gdextest/assert.h\"\n#include \"gdextest/registry.h\"\nGDEX_TEST(a, b) { GDEX_FAIL(\"x\"); }";
    sandbox.write(".gdextest.toml", config).write("tests/keeps_the_fixture.cpp", failing);
    let run = sandbox.test_with(&["--keep-fixture"], |command| {
        command.env("FRAMEWORK", checkout()).env("ENTRY", entry);
    });
    run.exits(1).passed("hosts_the_tests");
    assert_eq!(run.results().len(), 2, "{run}");
    let editor = if mode.is_empty() { &["--editor"][..] } else { &[] };
    let flags = ["--gdextest-run", "--gdextest-filter=custom"];
    run_by_hand(&sandbox, "build/gdextest/project", editor, &flags, &[]).exits(0).passed("hosts_the_tests");
}

#[test]
fn a_custom_entry_and_adapter_work_with_and_without_the_tool() {
    check_custom_entry("plain_entry.cpp", "mode = \"runtime\"\n");
}
