use serde_json::json;

use super::script_project;
use crate::support::Sandbox;

const MARKED: &str = "static var attempts = 0
var kept
func test_clean():
\tautoref(Node.new())
\tNode.new().queue_free()
\tawait wait_process_frame()
\tassert_true(true)
func test_risky(): pass
func test_orphan():
\tNode.new()
\tassert_true(true)
func test_cycle():
\tvar object = RefCounted.new()
\tobject.set_meta('me', object)
\tassert_true(true)
## @tag flaky
func test_flaky():
\tattempts += 1
\tassert_eq(attempts, 3)
func test_skipped(): skip('why')
func xtest_never(): fail()";

#[test]
fn marks_are_shown_and_pass_unless_denied() {
    let project = script_project(&[("marked", MARKED)]);
    let run = project.test_both_ways(&[]);
    let marked = [
        ("test_risky", "risky"),
        ("test_orphan", "leaky"),
        // Other systems cannot list objects.
        #[cfg(target_os = "linux")]
        ("test_cycle", "leaky"),
        ("test_flaky", "flaky"),
    ];
    for (name, mark) in marked {
        assert_eq!(run.exits(0).passed(name).result(name)["marks"], json!([mark]), "{name}");
    }
    assert_eq!(run.result("test_flaky")["retries"], 2);
    assert_eq!(run.result("test_clean")["marks"], json!(null));

    let run = project.test(&["--deny", "risky,leaky,flaky,skipped"]);
    for (name, mark) in marked.into_iter().chain([("test_skipped", "skipped"), ("xtest_never", "skipped")]) {
        run.exits(1).has(name, "fail", &format!("{mark} tests are denied"));
    }
    run.passed("test_clean");
}

#[test]
fn engine_errors_fail_unless_allowed() {
    let project = script_project(&[(
        "errors",
        "func test_known(): push_error('known noise 12')
func test_unknown(): push_error('surprise')
func test_engine(): autoref(Node.new()).get_child(5)
func test_warning(): push_warning('only a warning')
func test_deferred(): (func(): push_error('later')).call_deferred()
func test_skipped():
\tpush_error('before the skip')
\tskip()
func test_thread(): WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(func(): push_error('far')))",
    )]);
    project.write(".gdextest.toml", "[gdextest.test]\nallow_errors = ['^known noise \\d+$']");
    let run = project.test_both_ways(&[]);
    run.exits(1).passed("test_known").passed("test_warning");
    run.has("test_unknown", "fail", "res://test/errors.gd:3 surprise");
    run.has("test_engine", "fail", "res://test/errors.gd:4 Index");
    run.has("test_deferred", "fail", "later").has("test_skipped", "fail", "before the skip");
    run.has("test_thread", "fail", "far");
    assert!(!run.stdout.contains("worker.gd"), "{run}");
}

#[test]
fn an_expected_error_does_not_excuse_one_left_by_an_earlier_test() {
    let project = script_project(&[(
        "a",
        "func test_leaves():
\tEngine.get_main_loop().process_frame.connect(push_error.bind('left behind'), CONNECT_ONE_SHOT)
func test_expects():
\tpush_error('mine')
\tassert_push_error('mine')
\tawait wait_process_frame()",
    )]);
    project.test(&[]).exits(1).says("left behind");
}

#[test]
fn an_error_while_an_extension_initialises_is_red() {
    let project = Sandbox::copy_of("testdata/gdscript_project/native");
    let register = "    Name self = name_of(\"Native\"), base";
    let clash = "((void (*)(void *, Name *, Name *, ClassInfo *))find(\"classdb_register_extension_class4\"))(
        library, (Name[]){name_of(\"Sprite2D\")}, (Name[]){name_of(\"Object\")}, &(ClassInfo){.is_abstract = 1});\n";
    project.write("src/extension.c", project.read("src/extension.c").replace(register, &format!("{clash}{register}")));
    let run = project.test_both_ways(&[]);
    run.exits(1).has("(startup)", "fail", "Sprite2D");
    assert_eq!(run.json["totals"]["fail"], 1, "{run}");
}

#[test]
fn retries_report_only_the_last_attempt() {
    let project =
        script_project(&[("a", "static var n = 0\n## @tag flaky\nfunc test_a():\n\tn += 1\n\tfail('attempt %d' % n)")]);
    let run = project.test(&["--gdextest-flaky-retries", "2"]);
    assert_eq!(
        run.exits(1).has("test_a", "fail", "attempt 3").result("test_a")["failures"].as_array().unwrap().len(),
        1
    );
}

#[test]
fn fail_fast_starts_nothing_new() {
    let project = script_project(&[
        ("a", "func test_1(): assert_true(true)\nfunc test_2(): fail()\nfunc test_3(): assert_true(true)"),
        ("b", "func test_4(): assert_true(true)"),
    ]);
    let run = project.test_both_ways(&["--fail-fast", "-j1"]);
    run.exits(1).passed("test_1").has("test_2", "fail", "");
    assert_eq!(run.results().len(), 2);
}
