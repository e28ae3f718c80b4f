//! An engine that holds something its clones would share is not cloned, and the tests run all the same.

use super::{add_extension, project_with_autoload, write_suites};
use crate::support::Sandbox;

const SUITE: &str = "extends GdTest
func test_is_a_fresh_boot():
\tassert_eq(Boot.pid, OS.get_process_id())
\tassert_false(Boot.has_meta(\"spoilt\"))
\tBoot.set_meta(\"spoilt\", true)
\tassert_eq(WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(func(): pass)), OK)
";

#[track_caller]
fn steps_aside(project: &Sandbox, reason: &str) {
    write_suites(project, 2, SUITE);
    let run = project.test(&[]);
    run.exits(0);
    assert_eq!(run.results().len(), 2, "{run}");
    assert_eq!(format!("{}{}", run.stdout, run.stderr).matches(reason).count(), 1, "{run}");
}

#[track_caller]
fn steps_aside_for_extension(flag: &str, reason: &str) {
    let project = project_with_autoload("");
    add_extension(&project, &["cc", flag]);
    steps_aside(&project, reason);
}

#[test]
fn a_file_open_for_writing_that_all_engines_would_share() {
    let script = "var log_file := FileAccess.open(OS.get_environment('SANDBOX') + '/../game.log', FileAccess.WRITE)\n";
    steps_aside(&project_with_autoload(script), "game.log open for writing");
}

#[test]
fn a_listening_socket() {
    let script = "var server := TCPServer.new()\nfunc _ready():\n\tserver.listen(0, \"127.0.0.1\")\n";
    steps_aside(&project_with_autoload(script), "the booted engine holds a socket (TCP port ");
}

#[test]
fn a_child_process() {
    let script = "var child := OS.create_process(\"sleep\", [\"30\"])\nfunc _exit_tree():\n\tOS.kill(child)\n";
    steps_aside(&project_with_autoload(script), "a child process");
}

#[test]
fn a_pipe() {
    steps_aside_for_extension("-DPIPE", "a pipe");
}

#[test]
fn shared_memory() {
    steps_aside_for_extension("-DSHARED_MEMORY", "shared memory");
}

#[test]
fn a_thread_that_blocks_signals() {
    steps_aside_for_extension("-DDEAF_THREAD", "threads did not pause");
}

#[test]
fn a_library_that_needs_real_thread_ids() {
    steps_aside_for_extension("-DTHREAD_ID", "libprobe.so uses pthread_kill");
}
