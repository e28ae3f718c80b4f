//! `--debug` with Godot's own debugger. The panel's tests have the one with a real editor.

use std::io::{Seek, Write};
use std::net::TcpListener;

use crate::support::{Run, Sandbox};

const SUITE: &str = "extends GdTest
func test_it():
	var hp := 41
	hp = await healed(hp)
	assert(hp == 42)
func healed(hp):
	var gain := 1
	await wait_process_frames(1)
	assert(
		gain > 0)
	return hp + gain
";

/// Godot's debugger reads a line only at its prompt, so everything can be typed ahead.
fn debug(project: &Sandbox, arguments: &[&str], typed: &str) -> Run {
    let mut keyboard = tempfile::tempfile().unwrap();
    keyboard.write_all(typed.as_bytes()).unwrap();
    keyboard.rewind().unwrap();
    project.test_with(arguments, |command| _ = command.stdin(keyboard))
}

fn stops(run: &Run) -> Vec<&str> {
    run.stdout.lines().filter_map(|line| line.strip_prefix("*Frame 0 - res://")?.split(" in ").next()).collect()
}

#[test]
fn godots_debugger_stops_once_at_the_right_lines() {
    let project = Sandbox::godot_project();
    project.write("test/my a.gd", SUITE).write("test/b.gd", SUITE.replace("\thp = ", "\tbreakpoint\n\thp = "));

    // The timeout would end the test at once if it still held.
    let run = debug(&project, &["--debug", "--timeout", "1", "test/my a.gd::test_it"], "n\nlv\nc\n");
    assert_eq!(stops(run.exits(0).says("hp: 41")), ["test/my a.gd:3", "test/my a.gd:4"]);
    let run = debug(&project, &["--debug", "test/b.gd"], "lv\nc\n");
    assert_eq!(stops(run.exits(0).says("hp: 41")), ["test/b.gd:4"]);
    let breakpoints = ["--breakpoint=test/my a.gd:8", "--breakpoint=res://test/my a.gd:11"];
    let run = debug(&project, &[&["--debug", "test/my a.gd"], &breakpoints[..]].concat(), "c\nlv\nc\n");
    assert_eq!(stops(run.exits(0).says("gain: 1")), ["test/my a.gd:8", "test/my a.gd:11"]);

    debug(&project, &["--debug", "test/b.gd"], "q\n").exits(1).has("test_it", "crashed", "quit()");
    debug(&project, &["--debug"], "").exits(2).says("--debug opens one suite");
    debug(&project, &["--debug", "test/b.gd", "--breakpoint=test/c.gd:1"], "").exits(2).says("no such file");
}

#[test]
fn an_engine_calls_the_waiting_editor_once_and_runs_nothing_without_one() {
    let project = Sandbox::godot_project();
    project.write("test/a.gd", "extends GdTest\nfunc test_it():\n\tassert_true(EngineDebugger.is_active())\n");
    let editor = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = editor.local_addr().unwrap().port().to_string();
    project.test(&["--debug", "--remote-debug", &port]).exits(0);
    editor.set_nonblocking(true).unwrap();
    assert_eq!(editor.incoming().map_while(Result::ok).count(), 1);

    let gone = format!("unix://{}", tempfile::tempdir().unwrap().path().join("editor").display());
    project.test(&["--debug=editor", "--remote-debug", &gone]).exits(2).says("Keep Debug Server Open");
}
