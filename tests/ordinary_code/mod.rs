//! The test API on code as people write it.

use crate::gdscript_api::api::assert_exactly_the_marked_lines_fail;
use crate::support::Sandbox;

#[test]
fn cyclic_huge_and_typed_values_work_in_checks_doubles_and_cases() {
    let project = Sandbox::copy_of("testdata/ordinary_code/api");
    let run = project.test_with(&[], |command| _ = command.env_remove("CI"));
    assert_exactly_the_marked_lines_fail(&project, run.exits(1));
    assert_eq!(run.results().len(), 19, "{run}");
    for result in run.results() {
        assert!(result.to_string().len() < 150_000, "{}", result["name"]);
        assert!(result["name"].as_str().unwrap().len() < 300);
        assert!(!result["marks"].to_string().contains("leaky"), "{result:#}");
    }
    let snapshot = &run.result("res://test/huge.gd::test_a_snapshot")["failures"][0];
    assert!(snapshot["actual"].as_str().unwrap().contains("149999, 2, 150001"), "{snapshot}");
}

#[test]
fn a_summary_may_leave_out_a_count_but_must_count_a_check() {
    let project = Sandbox::godot_project();
    let cases = [
        (r"(?<pass>\d+) passed(?:, (?<fail>\d+) failed)?", "5 passed", "pass", ""),
        (r"(?:(?<fail>\d+) of )?(?<pass>\d+) checks", "5 checks", "pass", ""),
        (r"(?<pass>\d+) passed|(?<fail>\d+) failed", "5 passed, 0 failed", "pass", ""),
        (r"(?:(?<pass>\d+) passed, )?(?<fail>\d+) failed", "2 failed", "fail", "2 failed and 0 passed"),
        (r"done(?: (?<pass>\d+)/(?<fail>\d+))?", "done", "fail", "no tests"),
        (r"(?<pass>\d+)/(?<fail>\w+)", "1/many 1/0", "fail", "`many`, not a count"),
    ];
    let mut config = String::new();
    for (index, (summary, printed, ..)) in cases.iter().enumerate() {
        config += &format!("[[gdextest.external]]\nglob = '{index}.gd'\nsummary = '{summary}'\n");
        let script = format!("extends SceneTree\nfunc _initialize(): print('{printed}'); quit()\n");
        project.write(format!("{index}.gd"), script);
    }
    let run = project.write(".gdextest.toml", config).test(&[]);
    for (index, (.., status, cause)) in cases.iter().enumerate() {
        run.has(&format!("res://{index}.gd::summary"), status, cause);
    }
}
