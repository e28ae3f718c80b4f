use crate::verdicts::script_project;

#[test]
fn a_retry_starts_pristine_unless_the_test_is_tagged_flaky() {
    let warms_up = "func test_warms_up():\n\ttries += 1\n\tassert_gt(tries, 1)\n";
    let second_time = "func test_second_time():
\tvar mark = OS.get_environment('MARK')
\tassert_true(FileAccess.file_exists(mark))
\tFileAccess.open(mark, FileAccess.WRITE)";
    let project = script_project(&[
        ("plain", &format!("static var tries = 0\n{warms_up}func test_later(): assert_eq(tries, 1)")),
        ("tagged", &format!("static var tries = 0\n## @tag flaky\n{warms_up}")),
        ("outside", second_time),
    ]);
    for isolation in ["suite", "none"] {
        let outside = tempfile::tempdir().unwrap();
        let arguments = ["--retries", "2", "--isolation", isolation];
        let run = project.test_with(&arguments, |command| _ = command.env("MARK", outside.path().join("mark")));
        run.exits(1).has("res://test/plain.gd::test_warms_up", "fail", "").passed("test_later");
        run.passed("res://test/tagged.gd::test_warms_up").passed("test_second_time");
        assert_eq!(run.result("res://test/plain.gd::test_warms_up")["retries"], 2);
        assert_eq!(run.result("test_second_time")["marks"], serde_json::json!(["flaky"]));
    }
}
