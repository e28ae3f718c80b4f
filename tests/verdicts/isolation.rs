use serde_json::Value;

use super::script_project;
use crate::support::{Run, Sandbox};

/// Each test fails with the number of tests that its engine has seen.
const COUNTING: &str = "func count():
\tEngine.set_meta('seen', Engine.get_meta('seen', 0) + 1)
\tfail(str(Engine.get_meta('seen')))
func test_1(): count()
func test_2(): count()";

fn messages(run: &Run) -> String {
    run.results().iter().map(|result| &result["failures"][0]["message"].as_str().unwrap()[..1]).collect()
}

fn span(result: &Value) -> std::ops::Range<u64> {
    let start = result["started_us"].as_u64().unwrap();
    start..start + result["duration_us"].as_u64().unwrap()
}

#[test]
fn each_level_shares_what_it_says() {
    let project = script_project(&[("a", COUNTING), ("b", COUNTING)]);
    for (level, expected) in [("test", "1111"), ("suite", "1212"), ("file", "1212"), ("none", "1234")] {
        for mode in [&[][..], &["--no-snapshot"]] {
            assert_eq!(messages(&project.test(&[&["-j1", "--isolation", level], mode].concat())), expected, "{level}");
        }
    }
    project.write("test/b.gd", format!("## @isolation test\nextends GdTest\n{COUNTING}"));
    assert_eq!(messages(&project.test(&["-j1"])), "1211");
}

#[test]
fn user_data_is_private_and_starts_empty() {
    let body = "func test_user():
\tassert_eq(DirAccess.get_files_at('user://').size(), 0)
\tassert_false(DirAccess.dir_exists_absolute('user://logs'))
\tassert_true(FileAccess.open('user://save', FileAccess.WRITE).store_string('x'))";
    let project = script_project(&[("a", body), ("b", body), ("c", body)]);
    let developers = Sandbox::new();
    for mode in [&[][..], &["--no-snapshot"]] {
        project.test_with(mode, |command| _ = command.envs(crate::support::private_home(&developers.root))).exits(0);
    }
    assert_eq!(std::fs::read_dir(&developers.root).unwrap().count(), 0);
}

#[test]
fn synchronous_tests_share_a_frame() {
    let same = "assert_eq(Engine.get_process_frames(), frame)";
    let body = format!(
        "static var frame\nfunc test_1(): frame = Engine.get_process_frames()\nfunc test_2(): {same}\nfunc test_3(): {same}"
    );
    script_project(&[("a", &body)]).test_both_ways(&[]).exits(0);
}

#[test]
fn a_slow_test_does_not_shorten_the_next_ones_timer() {
    let project = script_project(&[(
        "a",
        "func test_slow(): OS.delay_msec(200)
func test_timer():
\tvar started = Time.get_ticks_msec()
\tawait Engine.get_main_loop().create_timer(0.1).timeout
\tassert_gt(Time.get_ticks_msec() - started, 60)",
    )]);
    project.test_both_ways(&[]).exits(0);
}

#[test]
fn the_fixed_clock_makes_waits_instant() {
    let hour = "func test_minute():
\tvar before = Engine.get_physics_frames()
\tawait Engine.get_main_loop().create_timer(100).timeout
\tassert_between(Engine.get_physics_frames() - before, 5999, 6001)";
    script_project(&[("a", hour)]).test_both_ways(&["--clock", "fixed"]).exits(0);

    let real = "func test_real():\n\tawait Engine.get_main_loop().create_timer(3).timeout\n\tassert_true(true)";
    let run = script_project(&[("a", &format!("## @clock fixed\n{hour}\n{real}"))]).test(&[]);
    assert!(run.exits(0).result("test_real")["duration_ms"].as_u64() > Some(2000));
}

#[test]
fn waiting_suites_overlap_unless_told_not_to() {
    // Each suite waits until all that must run at once have left their slot number.
    let meeting = |count: usize| {
        format!(
            "func test_meets():
\tFileAccess.open(OS.get_environment('SANDBOX') + '/../slots/' + OS.get_environment('GDEXTEST_SLOT'), FileAccess.WRITE)
\tawait wait_until(func(): return DirAccess.get_files_at(OS.get_environment('SANDBOX') + '/../slots').size() >= {count}, 20000)
\tassert_true(true)"
        )
    };
    let body = meeting(3);
    let project = script_project(&[("a", &body), ("b", &body), ("c", &body)]);
    std::fs::create_dir(project.root.join("../slots")).unwrap();
    project.test(&["-j3"]).exits(0);
    assert!(["0", "1", "2"].iter().all(|slot| project.exists(&format!("../slots/{slot}"))));

    let nap = "func test_naps():\n\tawait Engine.get_main_loop().create_timer(0.4).timeout\n\tassert_true(true)";
    let project = script_project(&[("a", &format!("## @serial port\n{nap}")), ("b", nap), ("c", nap)]);
    project.write(".gdextest.toml", "[gdextest.test.serial_groups]\nport = ['test/b.gd', '*/c.gd']");
    let run = project.test(&["-j3"]);
    let mut spans: Vec<_> = run.exits(0).results().iter().map(span).collect();
    spans.sort_by_key(|span| span.start);
    assert!(spans.windows(2).all(|pair| pair[0].end <= pair[1].start), "{spans:?}");
}

#[test]
fn the_longest_suite_goes_first_once_it_is_known() {
    let quick = "## @serial all\nfunc test_quick(): assert_true(true)";
    let project = script_project(&[("a", quick), ("b", "## @serial all\nfunc test_long(): OS.delay_msec(500)")]);
    assert_eq!(project.test(&[]).results()[0]["name"], "test_quick");
    assert_eq!(project.test(&[]).results()[0]["name"], "test_long");
}
