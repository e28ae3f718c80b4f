use super::{cpp_project, script_project};

#[cfg(unix)]
#[test]
fn eight_fates_in_one_run() {
    let project = cpp_project(
        r#"GDEX_TEST(fate, passes) { GDEX_EXPECT(true); }
GDEX_TEST(fate, fails) { std::puts("my own output"); GDEX_EXPECT_EQ(1, 2); }
GDEX_TEST(fate, skips) { GDEX_SKIP("not today"); }
GDEX_TEST(fate, segfaults) { GDEX_FAIL("before the crash"); *static_cast<volatile int *>(nullptr) = 1; }
GDEX_TEST(fate, aborts) { std::abort(); }
GDEX_TEST(fate, exits) { std::exit(0); }
GDEX_TEST_T(fate, loops, timeout_ms(300)) { for (volatile bool on = true; on;) {} }
GDEX_TEST(fate, also_passes) { GDEX_EXPECT(true); }
"#,
    );
    let run = project.test_both_ways(&["--retries", "1"]);
    run.exits(1).passed("passes").passed("also_passes").has("skips", "skipped", "");
    run.has("fails", "fail", "tests/suite.cpp:7 expected 1 == 2");
    run.has("segfaults", "crashed", "before the crash");
    run.has("segfaults", "crashed", "tests/suite.cpp:9 the engine died of SIGSEGV");
    run.has("aborts", "crashed", "tests/suite.cpp:10 the engine died of SIGABRT");
    run.has("exits", "crashed", "tests/suite.cpp:11 the engine exited with status 0");
    run.has("loops", "fail", "tests/suite.cpp:12 timed out");
    assert_eq!(run.json["totals"], serde_json::json!({"pass": 2, "fail": 5, "skip": 1, "crashed": 3}));
    assert_eq!(run.result("fails")["output"], "my own output\n");
    let retries = ["fails", "segfaults", "loops"].map(|name| run.result(name)["retries"].clone());
    assert_eq!(retries, [1, 0, 0]);
    run.says("rerun: gdextest test fate.segfaults");
}

#[cfg(unix)]
#[test]
fn a_kill_is_a_crash_and_protocol_text_is_only_text() {
    let project = cpp_project(
        r#"GDEX_TEST(a, is_killed) { std::raise(SIGKILL); }
GDEX_TEST(a, lies) { std::puts("{\"event\":\"finished\"}\nGDX_TEST_OUTPUT: [PASS] a.lies"); GDEX_FAIL("no"); }
GDEX_TEST(a, passes) { GDEX_EXPECT(true); }
"#,
    );
    let run = project.test_both_ways(&[]);
    run.exits(1).has("is_killed", "crashed", "SIGKILL").has("lies", "fail", "no").passed("passes");
}

#[test]
fn a_crash_in_shutdown_is_a_result_of_its_own() {
    let project = cpp_project(
        "GDEX_TEST(first, passes) { GDEX_EXPECT(true); }
GDEX_TEST(second, plants) { std::atexit([] { std::abort(); }); GDEX_EXPECT(true); }",
    );
    let run = project.test_both_ways(&[]);
    run.exits(1).passed("passes").passed("plants").has("(shutdown)", "crashed", "while shutting down");
}

#[test]
fn so_is_a_crash_while_an_autoload_is_freed() {
    let project = script_project(&[
        ("a", "func test_a(): assert_true(true)"),
        ("b", "func test_b():\n\tLate.is_armed = true\n\tassert_true(true)"),
    ]);
    project.write("project.godot", "config_version=5\n[autoload]\nLate=\"*res://late.gd\"\n");
    project.write(
        "late.gd",
        "extends Node\nvar is_armed = false\nfunc _notification(what):\n\
         \tif what == NOTIFICATION_PREDELETE and is_armed: OS.crash('late')",
    );
    project.test_both_ways(&[]).exits(1).passed("test_b").has("(shutdown)", "crashed", "while shutting down");
}

#[test]
fn so_is_a_crash_over_an_object_that_a_later_suite_left() {
    let project = cpp_project(
        r#"#include <gdextest/engine_value.h>
using gdextest::EngineValue;
GDEX_TEST(first, passes) { GDEX_EXPECT(true); }
GDEX_TEST(second, leaks) {
    const EngineValue node = EngineValue::singleton("ClassDB").call("instantiate", "Node");
    node.call("connect", "tree_exited", EngineValue::callable([](const auto &) -> EngineValue { std::abort(); }));
    EngineValue::singleton("Engine").call("get_main_loop").call("get_root").call("add_child", node);
    GDEX_EXPECT(true);
}"#,
    );
    project.test_both_ways(&[]).exits(1).passed("leaks").has("(shutdown)", "crashed", "while shutting down");
}

#[test]
fn the_status_of_a_clean_shutdown_is_ignored() {
    let project = cpp_project("GDEX_TEST(a, b) { std::atexit([] { _exit(4); }); GDEX_EXPECT(true); }");
    project.test_both_ways(&[]).exits(0).passed("a.b");
}

#[test]
fn a_death_before_the_handshake_is_a_set_up_error() {
    let project = cpp_project("static int early = (std::abort(), 0);\nGDEX_TEST(a, b) { GDEX_EXPECT(early); }");
    project.write("old.json", "").write("old.xml", "<testsuites/>");
    let run = project.run(&["--json", "old.json", "--junit", "old.xml"]);
    run.exits(2).says("before it could run a test").says("static variable");
    assert!(!project.exists("old.json") && !project.exists("old.xml"));
}

#[test]
fn quit_is_pinned_on_the_test_that_called_it() {
    let pass = |name| format!("func test_{name}(): assert_true(true)\n");
    let quit = "func test_quits():\n\tassert_true(true)\n\tEngine.get_main_loop().quit(0)\n";
    let waits = "func test_waits():\n\tawait wait_process_frame()\n\tassert_true(true)\n";
    let project = script_project(&[
        ("middle", &[waits, &pass("a"), quit, &pass("b"), &pass("c")].concat()),
        ("last", &[&pass("a"), quit].concat()),
        ("alone", quit),
        ("before_a_wait", &[quit, waits].concat()),
        ("hook", &[&pass("a"), "func after_all(): Engine.get_main_loop().quit()"].concat()),
    ]);
    let run = project.test_both_ways(&[]);
    for suite in ["middle", "last", "alone", "before_a_wait"] {
        run.exits(1).has(&format!("res://test/{suite}.gd::test_quits"), "crashed", "quit()");
    }
    run.has("res://test/hook.gd::(after_all)", "crashed", "quit()");
    assert_eq!(run.json["totals"], serde_json::json!({"pass": 7, "fail": 5, "skip": 0, "crashed": 5}));
}

#[test]
fn a_quit_that_does_not_happen_again_is_still_red() {
    let project = script_project(&[(
        "once",
        "func test_a(): assert_true(true)
func test_b():
\tif not FileAccess.file_exists(OS.get_environment('SANDBOX') + '/../mark'):
\t\tFileAccess.open(OS.get_environment('SANDBOX') + '/../mark', FileAccess.WRITE)
\t\tEngine.get_main_loop().quit()",
    )]);
    project.test(&[]).exits(1).has("(between tests)", "crashed", "one of these tests: test_a, test_b");
}

#[test]
fn timeouts_hold_for_waits_and_hooks() {
    let project = script_project(&[
        ("waits", "signal never\n## @timeout 200\nfunc test_stuck(): await never\nfunc test_next(): assert_true(true)"),
        ("slow", "## @timeout 50\nfunc test_overruns(): OS.delay_msec(80)"),
    ]);
    let run = project.test_both_ways(&[]);
    run.exits(1).has("test_stuck", "fail", "timed out").has("test_overruns", "fail", "timed out").passed("test_next");

    let project = script_project(&[("hook", "func before_all():\n\twhile true: pass\nfunc test_a(): pass")]);
    project.test(&["--timeout", "300"]).exits(1).has("(before_all)", "fail", "timed out");
}

#[test]
fn a_slow_test_draws_a_warning() {
    let project = script_project(&[("slow", "func test_slow():\n\tOS.delay_msec(1500)\n\tassert_true(true)")]);
    let run = project.test(&["--timeout-warn", "50"]);
    assert!(run.exits(0).stderr.contains("res://test/slow.gd::test_slow"), "{run}");
    project.run(&["--timeout-warn", "50", "--timeout", "50"]).exits(2).says("less than the timeout");
}

#[test]
fn a_provider_that_does_not_load_ends_the_boot() {
    let project = script_project(&[("a", "func test_a(): assert_true(true)")]);
    project.write(
        "mine.gd",
        "extends 'res://addons/gdextest/worker.gd'\nfunc options_json(): return '{\"provider\": \"none.gd\"}'",
    );
    project.test(&["--harness", "mine.gd"]).exits(2).says("did not load in this project").says("none.gd");
}

#[test]
fn a_harness_must_extend_the_worker() {
    let project = script_project(&[("a", "func test_a(): assert_true(Engine.has_meta('mine'))")]);
    project
        .write("mine.gd", "extends 'res://addons/gdextest/worker.gd'\nfunc _enter_tree(): Engine.set_meta('mine', 1)");
    project.test(&["--harness", "mine.gd"]).exits(0);
    project.write("other.gd", "extends Node").test(&["--harness", "other.gd"]).exits(2).says("must be a script that");
}
