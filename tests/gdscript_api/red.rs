//! What goes wrong in a test or a hook is red, names its cause, and lets the other tests run.

use super::project_with_suite;

const NULL_CALL: &str = "\tvar nothing = null\n\tnothing.boom()\n";
const PASSES: &str = "func test_next():\n\tassert_true(true)\n";

#[test]
fn a_null_call_is_red_wherever_it_happens() {
    let project = project_with_suite(&format!(
        "func test_plain():\n{NULL_CALL}\
         func test_after_await():\n\tawait wait_process_frame()\n{NULL_CALL}\
         func test_deferred():\n\t_boom.call_deferred()\n\tassert_true(true)\n\
         func _boom():\n{NULL_CALL}\
         func get_test_cases_cases():\n{NULL_CALL}\
         func test_cases(_value):\n\tassert_true(true)\n\
         func test_inside_the_api():\n\tadd_child_autofree(null)\n\
         func test_own_coroutine():\n\t_check_later()\n\tassert_true(true)\n\
         func _check_later():\n\tawait Engine.get_main_loop().create_timer(5).timeout\n\tassert_true(false)\n{PASSES}"
    ));
    let hooks = ["before_all", "before_each", "after_each", "after_all", "_init"];
    for hook in hooks {
        project.write(format!("test/{hook}.gd"), format!("extends GdTest\nfunc {hook}():\n{NULL_CALL}{PASSES}"));
    }
    let run = project.test_both_ways(&[]);
    run.exits(1).passed("res://test/a.gd::test_next");
    for (test, line) in [("test_plain", 4), ("test_after_await", 8), ("test_deferred", 14), ("test_cases", 17)] {
        run.has(test, "fail", &format!("res://test/a.gd:{line} ")).has(test, "fail", "boom");
    }
    run.has("test_inside_the_api", "fail", "res://test/a.gd:21 ");
    run.has("test_own_coroutine", "fail", "res://test/a.gd:23 missing await");
    for hook in hooks {
        let suite = format!("res://test/{hook}.gd");
        let mut results = run.results().iter().filter(|result| result["suite"] == suite.as_str());
        let is_blamed = results.any(|result| result["status"] == "fail" && result["failures"][0]["line"] == 4);
        assert!(is_blamed, "{hook}: {run}");
    }
}

#[test]
fn endless_recursion_is_a_stack_overflow_at_the_users_line() {
    let project = project_with_suite(&format!("func f(n): return f(n + 1)\nfunc test_a(): f(0)\n{PASSES}"));
    let run = project.test_both_ways(&[]);
    run.exits(1).has("test_a", "fail", "res://test/a.gd:2 stack overflow").passed("test_next");
    assert!(!run.stdout.contains("underflow"), "{run}");
}

#[test]
fn a_suite_that_cannot_run_is_red() {
    let project = project_with_suite(PASSES);
    project.write("broken.gd", "extends Node\nfunc f(:\n");
    project.write("test/preloads.gd", format!("extends GdTest\nconst B = preload(\"res://broken.gd\")\n{PASSES}"));
    project.write("test/needs_arguments.gd", format!("extends GdTest\nfunc _init(_a):\n\tpass\n{PASSES}"));
    project.write("test/clashes.gd", format!("extends GdTest\nfunc wait_seconds(_s):\n\tpass\n{PASSES}"));
    let run = project.test(&[]);
    run.exits(1).passed("res://test/a.gd::test_next").says("broken.gd").says("wait_seconds");
    run.has("res://test/needs_arguments.gd::test_next", "fail", "_init must need no arguments");
    assert_eq!(run.results().iter().filter(|result| result["status"] == "pass").count(), 1, "{run}");
}

#[test]
fn a_test_that_never_ends_or_ends_the_engine_is_red() {
    let project = project_with_suite(&format!(
        "signal never\n\
         ## @timeout 300\nfunc test_waits_for_ever():\n\tawait never\n\
         ## @timeout 300\nfunc test_loops_for_ever():\n\twhile true:\n\t\tOS.delay_msec(10)\n\
         func test_crashes():\n\tOS.crash(\"on purpose\")\n{PASSES}\
         func test_quits():\n\tassert_true(true)\n\tEngine.get_main_loop().quit(0)\n"
    ));
    let run = project.test(&[]);
    run.exits(1).passed("test_next").has("test_crashes", "crashed", "").has("test_quits", "crashed", "quit");
    run.has("test_waits_for_ever", "fail", "timed out").has("test_loops_for_ever", "fail", "timed out");
}

#[test]
fn the_api_hides_no_leak_and_no_missing_assertion() {
    let project = project_with_suite(
        "func test_leaks():\n\tNode.new()\n\tassert_has([1], 1)\n\tawait wait_process_frame()\n\
         func test_leaks_an_object():\n\tObject.new()\n\tassert_not_null(mock(Timer))\n\
         func test_only_waits():\n\tawait wait_process_frame()\n",
    );
    let run = project.test(&[]);
    assert_eq!(run.result("test_leaks")["marks"], serde_json::json!(["leaky"]), "{run}");
    // Other systems cannot list objects.
    if cfg!(target_os = "linux") {
        assert_eq!(run.result("test_leaks_an_object")["marks"], serde_json::json!(["leaky"]), "{run}");
    }
    assert_eq!(run.result("test_only_waits")["marks"], serde_json::json!(["risky"]), "{run}");
}
