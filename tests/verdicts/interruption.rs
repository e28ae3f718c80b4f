#![cfg(target_os = "linux")]

use std::process::{Child, Stdio};

use super::{eventually, is_alive, script_project};
use crate::support::Sandbox;

const STUCK: &str = "func test_done(): assert_true(true)
func test_stuck():
\tvar child = OS.create_process('/bin/sleep', ['600'])
\tvar file = FileAccess.open(OS.get_environment('SANDBOX') + '/../pids.part', FileAccess.WRITE)
\tfile.store_string('%d %d' % [OS.get_process_id(), child])
\tfile.close()
\tDirAccess.rename_absolute(OS.get_environment('SANDBOX') + '/../pids.part', OS.get_environment('SANDBOX') + '/../pids')
\twhile true: OS.delay_msec(10)
func test_never(): assert_true(true)";

/// Starts a run and waits for its second test. Returns the tool, and the ids of the engine and its child.
fn start_stuck_run(project: &Sandbox, arguments: &[&str]) -> (Child, Vec<String>) {
    let temporary = project.root.join("build/tmp");
    std::fs::create_dir_all(&temporary).unwrap();
    let mut command = project.command(&[&["--json", "out.json", "--junit", "out.xml"], arguments].concat());
    let tool = command.env("TMPDIR", temporary).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    eventually("the test is stuck", || project.exists("../pids"));
    (tool, project.read("../pids").split(' ').map(String::from).collect())
}

fn signal(pid: u32, signal: i32) {
    assert_eq!(unsafe { libc::kill(pid as i32, signal) }, 0);
}

fn assert_nothing_is_left(project: &Sandbox, pids: &[String]) {
    eventually("the engine and its child are gone", || !pids.iter().any(|pid| is_alive(pid)));
    eventually("the run's directory is gone", || project.root.join("build/tmp").read_dir().unwrap().count() == 0);
}

#[test]
fn ctrl_c_still_writes_the_reports() {
    let project = script_project(&[("a", STUCK)]);
    let (mut tool, pids) = start_stuck_run(&project, &[]);
    signal(tool.id(), libc::SIGINT);
    signal(tool.id(), libc::SIGTERM);
    assert_eq!(tool.wait().unwrap().code(), Some(130));
    assert!(project.read("out.json").contains("test_done") && project.read("out.xml").contains("<failure"));
    assert_nothing_is_left(&project, &pids);
    project.run(&["report", "out.json"]).exits(1);
}

#[test]
fn nothing_outlives_a_killed_tool() {
    for mode in [&[][..], &["--no-snapshot"]] {
        let project = script_project(&[("a", STUCK)]);
        let (mut tool, pids) = start_stuck_run(&project, mode);
        tool.kill().unwrap();
        tool.wait().unwrap();
        assert_nothing_is_left(&project, &pids);
    }
}

#[test]
fn a_worker_killed_from_outside_costs_one_test() {
    let project = script_project(&[("a", STUCK)]);
    let (mut tool, pids) = start_stuck_run(&project, &[]);
    signal(pids[0].parse().unwrap(), libc::SIGKILL);
    assert_eq!(tool.wait().unwrap().code(), Some(1));
    let report: serde_json::Value = serde_json::from_str(&project.read("out.json")).unwrap();
    assert_eq!(report["totals"], serde_json::json!({"pass": 2, "fail": 1, "skip": 0, "crashed": 1}));
    assert_nothing_is_left(&project, &pids);
}

#[test]
fn killing_the_original_engine_is_never_green() {
    let project = script_project(&[("a", STUCK)]);
    let (mut tool, pids) = start_stuck_run(&project, &[]);
    let status = std::fs::read_to_string(format!("/proc/{}/status", pids[0])).unwrap();
    let parent = status.lines().find_map(|line| line.strip_prefix("PPid:")).unwrap().trim().parse().unwrap();
    assert_ne!(parent, tool.id());
    signal(parent, libc::SIGKILL);
    assert_eq!(tool.wait().unwrap().code(), Some(1));
    assert!(project.read("out.json").contains("test_never"));
    assert_nothing_is_left(&project, &pids);
}
