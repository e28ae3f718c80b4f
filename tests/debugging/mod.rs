//! `--sanitize` and `--debug`.
#![cfg(target_os = "linux")]

mod scripts;

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::support::{Run, Sandbox, marked_line};

const PATIENCE: Duration = Duration::from_secs(60);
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
#[ignore = "needs g++"]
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

/// Runs the tool, and types each step's text once the debugger has printed that step's cue. lldb reads on while the
/// engine runs, so nothing can be typed ahead.
pub fn converse(command: &mut Command, steps: &[(&str, &str)]) -> Run {
    let (reader, writer) = std::io::pipe().unwrap();
    let mut tool = command.stdin(Stdio::piped()).stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let (send, lines) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        BufReader::new(reader).lines().map_while(Result::ok).try_for_each(|line| send.send(line))
    });
    let (mut keyboard, mut seen) = (tool.stdin.take().unwrap(), Vec::new());
    for (cue, text) in steps {
        while !seen.last().is_some_and(|line: &String| line.contains(cue)) {
            seen.push(lines.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("no {cue:?} in {seen:#?}")));
        }
        writeln!(keyboard, "{text}").unwrap();
    }
    drop(keyboard);
    let code = tool.wait().unwrap().code().unwrap();
    seen.extend(lines);
    Run { code, stdout: seen.join("\n"), stderr: String::new(), json: serde_json::Value::Null }
}

/// Lets the test end, and then leaves the debugger.
pub fn stops_at(command: &mut Command, cue: &str) {
    converse(command, &[(cue, "continue"), ("exited", "quit")]).exits(0).says("PASSED 1 test");
}

const SCRIPT_TEST: &str = "res://test/a.gd::test_it";

fn with_a_script() -> Sandbox {
    let project = Sandbox::copy_of("testdata/debugging");
    project.write("game/project.godot", "config_version=5\n");
    let has_own_home = "assert_true(OS.get_user_data_dir().begins_with(OS.get_environment('GDEXTEST_CHANNEL')))";
    project.write("game/test/a.gd", format!("extends GdTest\nfunc test_it():\n\t{has_own_home}\n"));
    project
}

#[test]
#[ignore = "needs gdb"]
fn gdb_stops_at_the_start_of_the_test() {
    let project = with_a_script();
    // The timeout would end the test at once if it still held.
    let mut command = project.command(&["--debug=gdb", "--timeout", "1", "memory.is_clean"]);
    command.args(["--sanitize", "address"]).env("XDG_CONFIG_HOME", &project.root);
    project.write("gdb/gdbinit", "echo the user's settings\\n\n");
    let steps = [("at tests/memory.cpp:3", "advance 38\nprint answer"), ("$1 = 42", "continue")];
    converse(&mut command, &steps).exits(0).says("PASSED 1 test").says("the user's settings");
    stops_at(&mut project.command(&["--debug=gdb", SCRIPT_TEST]), "Program stopped");
}

#[test]
#[ignore = "needs lldb"]
fn lldb_stops_at_the_start_of_the_test() {
    let project = with_a_script();
    stops_at(&mut project.command(&["--debug=lldb", "memory.is_clean"]), "memory.cpp:37");
    stops_at(&mut project.command(&["--debug=lldb", SCRIPT_TEST]), "launched");
}

#[test]
#[ignore = "needs gdb"]
fn a_debugger_takes_one_test_and_leaving_it_early_is_not_a_pass() {
    let project = with_a_script();
    project.test(&["--debug=gdb"]).exits(2).says("--debug opens one test, but 5 are selected");
    // Without input, gdb quits at its first prompt.
    project.test(&["--debug=gdb", "memory.is_clean"]).exits(1).has("is_clean", "crashed", "");
    assert_ne!(project.test(&["--debug=gdb", SCRIPT_TEST]).code, 0);
}
