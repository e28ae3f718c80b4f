use super::add_autoloads;
use crate::support::{Run, Sandbox};
use crate::verdicts::{cpp_project, script_project};

#[test]
#[cfg(target_os = "linux")]
fn what_fails_on_a_thread_after_its_test_counts() {
    let late = |delay: u32, what: &str| format!("static func late():\n\tOS.delay_msec({delay})\n\t{what}\n");
    let on_thread = "var thread = Thread.new()\nfunc test_a(): assert_eq(thread.start(late), OK)\n";
    let on_pool = "func test_a(): assert_gt(WorkerThreadPool.add_task(late), 0)\n";
    let project = script_project(&[
        ("thread", &[on_thread, &late(600, "Gdt.fail('too late')")].concat()),
        ("child", &format!("{on_thread}static func late():\n\tOS.execute('sleep', ['1'], [])\n\tGdt.fail('slept')")),
        ("pool", &[on_pool, &late(100, "push_error('from the pool')")].concat()),
    ]);
    for arguments in [&[][..], &["--no-snapshot"]] {
        let run = project.test(arguments);
        // On a busy machine a failure may come before its test has ended.
        let failures: String = run.exits(1).results().iter().map(|result| result["failures"].to_string()).collect();
        assert!(["too late", "from the pool", "slept"].iter().all(|text| failures.contains(text)), "{run}");
        // The second run waits for the threads after the tree is freed.
        add_autoloads(&project, &[("Plain", "")]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_pool_task_that_never_ends_fails_the_run() {
    let endless = "static func spin():\n\twhile true: OS.delay_msec(20)\n\
                   func test_a(): assert_gt(WorkerThreadPool.add_task(spin), 0)";
    script_project(&[("a", endless)]).test(&[]).exits(1).has(
        "(shutdown)",
        "fail",
        "still at work 5 s after res://test/a.gd",
    );
}

#[test]
fn an_error_in_a_destructor_that_runs_after_the_tree_is_found() {
    let project = script_project(&[
        ("a", "func test_a(): assert_false(Keeper.kept.is_armed)"),
        ("z", "func test_z():\n\tKeeper.kept.is_armed = true\n\tassert_true(true)"),
    ]);
    project.write(
        "trap.gd",
        "var is_armed = false\nfunc _notification(what):\n\tif what == NOTIFICATION_PREDELETE and is_armed:\n\
         \t\tvar nothing = null\n\t\tnothing.explode()\n",
    );
    add_autoloads(&project, &[("Keeper", "static var kept = preload('res://trap.gd').new()")]);
    project.test_both_ways(&["-j1"]).exits(1).passed("test_z").has("(shutdown)", "fail", "explode");
}

#[test]
fn threads_that_an_autoload_stops_fail_nothing() {
    let project = script_project(&[("a", "func test_a(): assert_eq(Poller.thread.start(Poller.poll), OK)")]);
    let poller = "var thread = Thread.new()\nvar is_on = true\nfunc poll():\n\twhile is_on: OS.delay_msec(5)\n\
                  func _exit_tree():\n\tis_on = false\n\tthread.wait_to_finish()";
    add_autoloads(&project, &[("Poller", poller)]);
    project.test_both_ways(&[]).exits(0);
}

#[test]
#[cfg(target_os = "linux")]
fn an_extension_that_crashes_as_it_unloads_after_a_later_suite_is_found() {
    let project = script_project(&[
        ("a", "func test_a(): assert_true(true)"),
        ("z", "func test_z():\n\tOS.set_environment('ARMED', '1')\n\tassert_true(true)"),
    ]);
    let source = "#include <stdlib.h>
static void nothing(void *data, int level) {}
__attribute__((destructor)) static void unload(void) { if (getenv(\"ARMED\")) abort(); }
struct Setup { int level; void *data; void (*begin)(void *, int), (*end)(void *, int); };
char entry(void *find, void *library, struct Setup *setup) { *setup = (struct Setup){2, 0, nothing, nothing}; return 1; }";
    add_extension(&project, source);
    project.test_both_ways(&["-j1"]).exits(1).passed("test_z").has("(shutdown)", "crashed", "after res://test/z.gd");
}

#[test]
#[cfg(target_os = "linux")]
fn cpp_failures_that_are_late_muted_or_huge_are_reported() {
    let project = cpp_project(
        r#"#include <gdextest/engine_value.h>
#include <condition_variable>
#include <thread>
void wait_ms(int ms) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable().wait_for(lock, std::chrono::milliseconds(ms), [] { return false; });
}
GDEX_TEST(c, times_out) { std::thread([&ctx] { wait_ms(1000); GDEX_FAIL("waited out"); }).detach(); }
GDEX_TEST(d, polls) { std::thread([] { for (;;) wait_ms(400); }).detach(); }
struct Trap { bool is_armed = true; ~Trap() { std::abort(); } };
GDEX_TEST(e, leaves_a_thread_local) { thread_local Trap trap; GDEX_EXPECT(trap.is_armed); }
GDEX_TEST(a, mutes) { gdextest::EngineValue::singleton("Engine").call("set_print_error_messages", false); }
GDEX_TEST(a, huge) {
    const std::string side(5'000'000, '.');
    GDEX_EXPECT_EQ(side + "left" + side, side + "right" + side);
}
GDEX_TEST(b, detaches) { std::thread([&ctx] { usleep(600'000); GDEX_FAIL("too late"); }).detach(); }"#,
    );
    let run = project.test_both_ways(&["-j1"]);
    run.has("mutes", "fail", "print_error_messages").has("huge", "fail", ".right.").says("too late");
    assert!(!run.says("waited out").says("shutting down after e").stdout.contains("after d"), "{run}");
    assert!(run.json.to_string().len() < 100_000);
}

#[cfg(target_os = "linux")]
fn add_extension(project: &Sandbox, source: &str) {
    let flags = ["-shared", "-fPIC", "-pthread", "-Wl,-z,nodelete", "-xc", "trap.txt", "-otrap.so"];
    Run::of(project.write("trap.txt", source).program("cc").args(flags)).exits(0);
    project.write(
        "trap.gdextension",
        "[configuration]\nentry_symbol=\"entry\"\ncompatibility_minimum=\"4.5\"\n[libraries]\nlinux=\"res://trap.so\"\n",
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_busy_thread_fails_the_run_unless_its_extension_stops_it() {
    let signals = |name: &str| {
        format!("func test_it(): assert_eq(OS.execute('sh', ['-c', 'kill -{name} %d' % OS.get_process_id()]), 0)")
    };
    let on_pool =
        "static func late(): OS.delay_msec(6000)\nfunc test_it(): assert_gt(WorkerThreadPool.add_task(late), 0)";
    let (stopped, stray) = (signals("USR1"), signals("USR2"));
    let project = script_project(&[("first", &stopped), ("stopped", &stopped), ("stray", &stray), ("pool", on_pool)]);
    let source = "#include <pthread.h>
#include <signal.h>
#include <unistd.h>
static pthread_t own, stray;
static volatile int is_ending;
static void *work(void *can_end) { while (!(can_end && is_ending)) usleep(10000); return 0; }
static void start(int signal) { pthread_create(signal == SIGUSR1 ? &own : &stray, 0, work, signal == SIGUSR1 ? &own : 0); }
static void begin(void *data, int level) { signal(SIGUSR1, start), signal(SIGUSR2, start); }
static void end(void *data, int level) { is_ending = 1; if (own && level == 2) pthread_join(own, 0); }
struct Setup { int level; void *data; void (*begin)(void *, int), (*end)(void *, int); };
char entry(void *find, void *library, struct Setup *setup) { *setup = (struct Setup){2, 0, begin, end}; return 1; }";
    add_extension(&project, source);
    let run = project.test(&["-j4"]);
    run.has("(shutdown)", "fail", "5 s after res://test/stray.gd").has(
        "(shutdown)",
        "fail",
        "5 s after res://test/pool.gd",
    );
    assert_eq!(run.result("(shutdown)")["failures"].as_array().unwrap().len(), 2, "{run}");
}
