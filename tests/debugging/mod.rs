//! `--sanitize` and `--debug`.
#![cfg(target_os = "linux")]

use std::io::Write;
use std::process::Stdio;

use crate::support::{Run, Sandbox, marked_line};

const MISTAKES: [(&str, &str); 3] = [
    ("use_after_free", "AddressSanitizer: heap-use-after-free"),
    ("heap_overflow", "AddressSanitizer: heap-buffer-overflow"),
    ("signed_overflow", "undefined behaviour: signed integer overflow"),
];

fn pins_each_mistake_on_its_test(compiler: &str) {
    let project = Sandbox::copy_of("testdata/debugging");
    let source = project.read("tests/memory.cpp");
    let run = project.test_with(&["--sanitize", "address,undefined"], |command| _ = command.env("CXX", compiler));
    run.exits(1).passed("is_clean").says("--sanitize 'address,undefined' memory.use_after_free");
    assert_eq!(run.results().len(), MISTAKES.len() + 1, "{run}");
    for (name, finding) in MISTAKES {
        run.has(name, "crashed", &format!("tests/memory.cpp:{} {finding}", marked_line(&source, name)));
    }
    let report = run.result("use_after_free")["output"].as_str().unwrap();
    assert!(
        report.contains("freed by thread") && !report.contains("godot+0x") && !report.contains("src/framework"),
        "{report}"
    );

    let run = project.test_with(&["--sanitize", "undefined"], |command| _ = command.env("CXX", compiler));
    run.has("signed_overflow", "crashed", "signed integer overflow").passed("use_after_free");
}

#[test]
fn gcc_sanitizers_pin_each_mistake_on_its_test() {
    pins_each_mistake_on_its_test("g++");
}

#[test]
#[ignore = "needs clang and its sanitizer runtimes"]
fn clang_sanitizers_pin_each_mistake_on_its_test() {
    pins_each_mistake_on_its_test("clang++");
}

#[test]
fn sanitizing_nothing_is_not_green() {
    let project = Sandbox::godot_project();
    project.write("test/suite.gd", "extends GdTest\nfunc test_it():\n\tassert_true(true)\n");
    project.test(&["--sanitize", "address"]).exits(2).says("no C or C++");
}

/// Runs one test under `--debug`, typing `commands` at the debugger's prompt.
fn debug(debugger: &str, commands: &str) -> Run {
    let project = Sandbox::copy_of("testdata/debugging");
    project.test(&[debugger]).exits(2).says("--debug opens one test, but 4 are selected");
    let (reader, mut writer) = std::io::pipe().unwrap();
    writer.write_all(commands.as_bytes()).unwrap();
    drop(writer);
    // The timeout would end the test at once if it still held.
    project
        .test_with(&[debugger, "--timeout", "1", "memory.is_clean"], |command| _ = command.stdin(Stdio::from(reader)))
}

#[test]
fn gdb_stops_at_the_start_of_the_test() {
    debug("--debug=gdb", "advance 38\nprint answer\ncontinue\n").exits(0).says("$1 = 42").passed("is_clean");
}

#[test]
fn leaving_the_debugger_early_is_not_a_pass() {
    debug("--debug=gdb", "kill\n").exits(1).has("is_clean", "crashed", "");
}
