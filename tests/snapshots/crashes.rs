//! A crash costs one clone, and its stack shows the user's own lines.

use std::process::Stdio;
use std::time::{Duration, Instant};

use super::{project_with_autoload, write_suites};
use crate::support::{Run, Sandbox, marked_line};

fn stack(run: &Run, id: &str) -> Vec<String> {
    let failures = run.result(id)["failures"].as_array().unwrap();
    let frames = failures.iter().filter_map(|failure| failure["stack"].as_array()).flatten();
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    frames.map(|frame| format!("{}:{} {}", text(&frame["file"]), frame["line"], text(&frame["function"]))).collect()
}

#[test]
fn a_stack_starts_at_the_users_line() {
    let project = Sandbox::copy_of("testdata/snapshots/native");
    let source = project.read("tests/crashes.cpp");
    let at = |marker| format!("tests/crashes.cpp:{} ", marked_line(&source, marker));
    for mode in [&[][..], &["--no-snapshot"]] {
        let run = project.test(&[&["--filter", "crash.*"], mode].concat());
        for name in ["abort", "exit", "exit_on_a_thread", "wild_call"] {
            run.has(name, "crashed", "");
            assert!(matches!(&stack(&run, name)[..], [only] if only.starts_with(&at(name))), "{name}: {run}");
        }
        let segfault = stack(&run, "segfault");
        assert_eq!(segfault.len(), 3, "{run}");
        assert!(segfault[0].starts_with(&at("inlined")), "{run}");
        assert_eq!(segfault[1], at("segfault") + "game::damage(int const*)");
        assert!(segfault[2].starts_with(&at("caller")), "{run}");
        assert_eq!(stack(&run, "thread")[..2], segfault[..2]);
        let overflow = stack(&run, "overflow");
        assert!(overflow.len() <= 2 && overflow.last().unwrap().starts_with(&at("overflow")), "{run}");
        run.has("segfault", "crashed", "SIGSEGV").has("abort", "crashed", "SIGABRT").has("exit", "crashed", "status 3");
        assert!(run.result("segfault")["output"].as_str().unwrap().contains("a whole line\nand half"), "{run}");
    }
    let run = project.test(&["--filter", "hang.*", "--timeout", "1500"]);
    run.has("spins", "fail", "timed out");
    assert!(stack(&run, "spins")[0].starts_with(&at("hang")), "{run}");
}

#[test]
fn a_crash_or_a_hang_costs_no_boot() {
    let project = project_with_autoload(
        "func _ready():\n\tFileAccess.open(OS.get_environment(\"BOOTS\").path_join(str(pid)), FileAccess.WRITE)\n",
    );
    let suite = "extends GdTest
func test_crashes():
\tOS.crash(\"on purpose\")
func test_hangs():
\tOS.delay_msec(600000)
func test_passes():
\tassert_true(true)
";
    write_suites(&project, 2, suite);
    let boots = tempfile::tempdir().unwrap();
    let run = project.test_with(&["--timeout", "2000"], |command| _ = command.env("BOOTS", boots.path()));
    run.exits(1).has("test_crashes", "crashed", "").has("test_hangs", "fail", "timed out").passed("test_passes");
    assert_eq!(boots.path().read_dir().unwrap().count(), 1, "{run}");
}

#[track_caller]
fn wait_until<T>(mut probe: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(60);
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn killing_the_tool_ends_the_original_and_its_clones() {
    let project = project_with_autoload("");
    let suite = "extends GdTest
func test_waits():
\tvar ids := \"%d %d\" % [Boot.pid, OS.get_process_id()]
\tFileAccess.open(OS.get_environment(\"IDS\"), FileAccess.WRITE).store_string(ids)
\tOS.delay_msec(600000)
";
    write_suites(&project, 2, suite);
    let ids = project.root.join("../ids");
    let mut command = project.command(&["test", "-j", "1"]);
    let mut tool = command.env("IDS", &ids).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let ids = wait_until(|| std::fs::read_to_string(&ids).ok().filter(|ids| !ids.is_empty()));
    tool.kill().unwrap();
    tool.wait().unwrap();
    let (original, clone) = ids.split_once(' ').unwrap();
    assert_ne!(original, clone);
    for pid in [original, clone] {
        // A process that has ended has no executable, even before it is reaped.
        wait_until(|| std::fs::read_link(format!("/proc/{pid}/exe")).err());
    }
}
