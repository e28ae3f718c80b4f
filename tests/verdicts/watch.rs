#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader, PipeReader};
use std::process::{Child, Command, Stdio};

use super::{CPP_PRELUDE, eventually, is_alive, script_project};
use crate::support::Sandbox;

pub struct Watching {
    tool: Child,
    output: BufReader<PipeReader>,
}

impl Watching {
    fn start(project: &Sandbox) -> Watching {
        Watching::of(&mut project.command(&["--watch", "--json", "results.json", "--html-report"]))
    }

    pub fn of(command: &mut Command) -> Watching {
        let (reader, writer) = std::io::pipe().unwrap();
        let tool = command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        command.stdout(Stdio::null()).stderr(Stdio::null());
        Watching { tool, output: BufReader::new(reader) }
    }

    /// All that is printed until the tool is idle again.
    pub fn round(&mut self) -> String {
        let mut text = String::new();
        while !text.contains("watching for changes") {
            assert_ne!(self.output.read_line(&mut text).unwrap(), 0, "the tool ended: {text}");
        }
        text
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        unsafe { libc::kill(self.tool.id() as i32, libc::SIGINT) };
        self.tool.wait().unwrap();
    }
}

fn save_atomically(project: &Sandbox, path: &str, text: &str) {
    project.write("test/.swap", text);
    std::fs::rename(project.root.join("test/.swap"), project.root.join(path)).unwrap();
}

#[track_caller]
pub fn assert_round(text: String, holds: &[&str], lacks: &[&str]) {
    assert!(holds.iter().all(|part| text.contains(part)) && !lacks.iter().any(|part| text.contains(part)), "{text}");
}

#[test]
fn each_save_starts_one_round() {
    let project =
        script_project(&[("a", "func test_a(): assert_true(true)"), ("b", "func test_b(): assert_true(true)")]);
    let mut watching = Watching::start(&project);
    assert_round(watching.round(), &["test_a", "test_b"], &["changed"]);

    save_atomically(&project, "test/a.gd", "extends GdTest\nfunc test_renamed(): fail()");
    assert_round(watching.round(), &["gdextest: test/a.gd changed", "FAILED", "test_renamed"], &["test_b"]);

    project.write("tests/new/suite.cpp", format!("{CPP_PRELUDE}GDEX_TEST(fresh, one) {{ broken }}"));
    assert_round(watching.round(), &["gdextest: tests/new/suite.cpp changed", "error"], &["test_b"]);

    save_atomically(
        &project,
        "tests/new/suite.cpp",
        &format!("{CPP_PRELUDE}GDEX_TEST(fresh, one) {{ GDEX_EXPECT(1); }}"),
    );
    assert_round(watching.round(), &["fresh.one", "test_renamed", "test_b"], &[" more changed"]);

    std::fs::remove_file(project.root.join("test/a.gd")).unwrap();
    assert_round(watching.round(), &["fresh.one", "test_b"], &["FAILED", " more changed"]);
}

#[test]
#[ignore = "needs git"]
fn a_change_of_data_or_of_a_base_suite_reaches_the_tests_that_use_it() {
    let reads = "func test_reads(): assert_eq(FileAccess.get_file_as_string('res://items.json'), '[]')";
    let project = script_project(&[("a", reads)]);
    project.write("items.json", "[]").write("test/b.gd", "extends 'a.gd'").write("results.json", "");
    crate::analyses::changed::commit(&project);
    let mut watching = Watching::start(&project);
    assert_round(watching.round(), &["2 passed"], &["changed"]);

    save_atomically(&project, "items.json", "[1]");
    assert_round(watching.round(), &["gdextest: items.json changed", "2 failed"], &["results.json"]);
    save_atomically(&project, "test/a.gd", "extends GdTest\nfunc test_new(): assert_true(true)");
    assert_round(watching.round(), &["b.gd::test_new", "2 passed"], &[]);
}

#[test]
fn a_save_cancels_the_stale_round() {
    let stuck = "func test_stuck():
\tFileAccess.open(OS.get_environment('SANDBOX') + '/../pid', FileAccess.WRITE).store_line(str(OS.get_process_id()))
\twhile true: OS.delay_msec(10)";
    let project = script_project(&[("a", stuck), ("b", "func test_b(): assert_true(true)")]);
    let mut watching = Watching::start(&project);
    eventually("the test is stuck", || project.exists("../pid") && project.read("../pid").ends_with('\n'));
    save_atomically(&project, "test/a.gd", "extends GdTest\nfunc test_freed(): assert_true(true)");
    assert_round(watching.round(), &["test_freed", "2 passed"], &["timed out"]);
    eventually("the stale engine is gone", || !is_alive(&project.read("../pid")));
}

#[test]
fn a_test_that_writes_a_source_file_does_not_loop() {
    let writes = "func test_writes():
\tFileAccess.open(OS.get_environment('SANDBOX') + '/test/made.tres', FileAccess.WRITE).store_line(str(Time.get_unix_time_from_system()))
\tOS.delay_msec(1500)
\tassert_true(true)";
    let project = script_project(&[("a", writes)]);
    project.write(".gdextest.toml", "[gdextest.test]\nwritable = ['test']\n");
    assert_round(Watching::start(&project).round(), &["no longer restarts", "1 passed"], &[]);
}

#[test]
fn a_change_of_thousands_of_files_is_one_round() {
    let project = script_project(&[("a", "func test_a(): assert_true(true)")]);
    for number in 0..1000 {
        project.write(format!(".branch/{}{number}.py", "long_name_".repeat(20)), "");
    }
    let mut watching = Watching::start(&project);
    watching.round();
    std::fs::rename(project.root.join(".branch"), project.root.join("tools")).unwrap();
    assert_round(watching.round(), &["and 999 more changed", "1 passed"], &[]);
}

#[test]
fn json_events_frame_each_round_until_their_reader_leaves() {
    let project = script_project(&[("a", "func test_a(): fail()")]);
    let mut tool = project
        .command(&["--watch", "--reporter", "json"])
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut events = BufReader::new(tool.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(events.next().unwrap(), r#"{"kind":"round_start"}"#);
    assert!(events.find(|event| event.contains("round_end")).unwrap().contains(r#""code":1"#));
    drop(events);
    project.write("new.gd", "");
    assert_eq!(tool.wait().unwrap().code(), Some(2));
}
