#[cfg(target_os = "linux")]
use super::is_alive;
use super::{cpp_project, eventually, script_project};
use crate::support::Run;

#[cfg(target_os = "linux")]
#[test]
fn rude_tests_get_their_verdicts() {
    let project = cpp_project(
        r#"GDEX_TEST(flood, gigabyte) {
    const std::string megabyte = std::string(1 << 20, 'x') + "\n";
    for (int i = 0; i < 1024; i++) std::fputs(megabyte.c_str(), stdout);
    std::puts("the end");
    GDEX_FAIL("flooded");
}
GDEX_TEST(bytes, invalid) { std::puts("bad \xff\xfe bytes"); GDEX_FAIL("bad \xff\x01 message"); }
GDEX_TEST_T(endless, failures, timeout_ms(500)) { for (;;) GDEX_EXPECT(false); }
GDEX_TEST(closes, stdout) { close(1); close(2); GDEX_EXPECT(true); }
GDEX_TEST(closes, then_fails) { GDEX_FAIL("unheard"); }
GDEX_TEST(closes, then_passes) { GDEX_EXPECT(true); }
GDEX_TEST(forks, holder) {
    const int child = fork();
    if (child == 0) { setsid(); sleep(600); _exit(0); }
    GDEX_FAIL(std::to_string(child));
}
"#,
    );
    let run = project.test_both_ways(&[]);
    run.exits(1).passed("closes.stdout").has("then_fails", "fail", "unheard").passed("then_passes");
    run.has("gigabyte", "fail", "flooded").has("invalid", "fail", "message").has(
        "endless.failures",
        "fail",
        "timed out",
    );
    let output = run.result("gigabyte")["output"].as_str().unwrap();
    assert!(output.len() < 100_000 && output.ends_with("the end\n"));
    assert_eq!(run.result("invalid")["output"], "bad \u{fffd}\u{fffd} bytes\n");
    let child = run.result("holder")["failures"][0]["message"].as_str().unwrap();
    eventually("the forked child is gone", || !is_alive(child));
}

#[test]
fn a_flood_of_errors_is_cut_short() {
    let project = script_project(&[(
        "a",
        "func test_flood():\n\tfor i in 12000: push_error(str(i))\nfunc test_next(): assert_true(true)",
    )]);
    let run = project.test(&[]);
    run.exits(1).has("test_flood", "fail", "more failures").passed("test_next");
    assert!(run.result("test_flood")["failures"].as_array().unwrap().len() < 200);
}

#[cfg(unix)]
#[test]
fn a_failure_that_a_full_disk_swallowed_is_still_red() {
    // The limit on file size makes writes fail as they do on a full disk, and can be lifted again.
    let project = cpp_project(
        r#"#include <sys/resource.h>
GDEX_TEST(disk, is_full_for_a_moment) {
    rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    const rlimit full{0, before.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &full);
    GDEX_FAIL("lost");
    setrlimit(RLIMIT_FSIZE, &before);
}
"#,
    );
    project.test(&[]).exits(1).has("is_full_for_a_moment", "fail", "is the disk full");
}

#[test]
#[cfg(unix)]
fn a_symlink_loop_is_harmless() {
    let project = script_project(&[("a", "func test_a(): assert_true(true)")]);
    std::os::unix::fs::symlink("..", project.root.join("test/up")).unwrap();
    std::os::unix::fs::symlink("self", project.root.join("self")).unwrap();
    assert_eq!(project.test(&[]).exits(0).results().len(), 1);
}

#[test]
fn a_closed_stdout_keeps_the_verdict() {
    let project = script_project(&[("a", "func test_a(): fail()")]);
    for (command, code) in [("list", 0), ("test", 1)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = Run::of(project.command(&[command]).stdout(writer));
        assert!(run.exits(code).stderr.lines().all(|line| line.contains("using fresh engines")), "{run}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_report_that_cannot_be_written_is_an_error() {
    let project = script_project(&[("a", "func test_a(): assert_true(true)")]);
    let full_disk = std::fs::File::create("/dev/full").unwrap();
    Run::of(project.command(&["test"]).stdout(full_disk)).exits(2).says("No space left");
    Run::of(project.command(&["test"]).env("TMPDIR", project.root.join("missing"))).exits(2).says("TMPDIR");
}
