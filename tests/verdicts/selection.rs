use super::{CPP_PRELUDE, script_project};
use crate::support::{Run, Sandbox};

fn mixed_project() -> Sandbox {
    let project = script_project(&[
        ("jump", "## @tag slow\nfunc test_high(): assert_true(true)\nfunc test_low(): assert_true(true)"),
        (
            "deep/wrap",
            "func get_test_it_cases(): return [['one', [1]], ['two', [2]]]\nfunc test_it(n): assert_gt(n, 0)",
        ),
    ]);
    let math = "GDEX_TEST(math, add) { GDEX_EXPECT(true); }\nGDEX_TEST_T(math, sub, TAG_SLOW) { GDEX_EXPECT(true); }";
    project.write("tests/math.cpp", format!("{CPP_PRELUDE}{math}"));
    project.write("tests/io.cpp", format!("{CPP_PRELUDE}GDEX_TEST(io, read) {{ GDEX_EXPECT(true); }}"));
    project
}

fn names(run: &Run) -> String {
    let mut names: Vec<_> = run.results().iter().map(|result| result["name"].as_str().unwrap()).collect();
    names.sort();
    names.join(" ")
}

#[test]
fn ids_paths_filters_and_tags_select_in_every_language() {
    let project = mixed_project();
    let absolute = project.root.join("tests/io.cpp");
    for (arguments, expected) in [
        (&[][..], "add read sub test_high test_it[one] test_it[two] test_low"),
        (&["math.add", "res://test/jump.gd::test_low"], "add test_low"),
        (&["math", "test/deep"], "add sub test_it[one] test_it[two]"),
        (&[absolute.to_str().unwrap()], "read"),
        (&["test/deep/wrap.gd::test_it[two]"], "test_it[two]"),
        (&["--filter", "math,*_low,-sub"], "add test_low"),
        (&["--filter", "_(high|low)$"], "test_high test_low"),
        (&["--gdextest-filter=-math,-test_*"], "read"),
        (&["--tag", "slow"], "sub test_high"),
        (&["math", "--exclude-tag", "slow", "--repeat", "3"], "add add add"),
    ] {
        assert_eq!(names(project.test(arguments).exits(0)), expected, "{arguments:?}");
    }
    project.run(&["list", "--tag", "slow"]).exits(0).says("2 tests selected").says("math.sub");
}

#[cfg(target_os = "linux")]
#[test]
fn a_target_in_another_case_keeps_its_id() {
    let project = script_project(&[("a", "func test_a(): pass")]);
    std::os::unix::fs::symlink("test", project.root.join("TEST")).unwrap();
    project.run(&["list", "TEST/a.gd"]).exits(0).says("1 tests selected").says("res://test/a.gd::test_a");
}

#[test]
fn a_slip_in_a_list_of_globs_is_named() {
    let project = mixed_project();
    project.test(&["--filter", "math.add,test_hihg"]).exits(0).says("`test_hihg` in --filter matches no test");
    for sound in ["math.add,test_high", "_lo{1,2}w$"] {
        assert!(!project.test(&["--filter", sound]).exits(0).stderr.contains("matches no test"), "{sound}");
    }
}

#[test]
fn a_suite_in_the_folder_of_the_other_language_runs() {
    let project = script_project(&[("a", "func test_a(): assert_true(true)")]);
    project.write("test/stray.cpp", format!("{CPP_PRELUDE}GDEX_TEST(stray, it) {{ GDEX_EXPECT(false); }}"));
    project.write("tests/stray.gd", "extends GdTest\nfunc test_stray(): fail()");
    project.write("test/other.cpp", "#error not a suite");
    let run = project.test(&[]);
    assert_eq!(names(run.exits(1).has("stray.it", "fail", "").has("test_stray", "fail", "")), "it test_a test_stray");

    project.write(".gdextest.toml", "[gdextest.test]\ninclude = ['test/*.gd']\n[gdextest.tests]\nexclude = ['test']");
    assert_eq!(names(project.test(&[]).exits(0)), "test_a");
}

#[test]
fn a_focus_that_hides_tests_fails_where_all_must_run() {
    let project = script_project(&[("a", "func ftest_a(): assert_true(true)\nfunc test_b(): fail()")]);
    project.test(&[]).exits(0);
    project.test(&["--deny", "skipped"]).exits(1).has("gdextest.focus", "fail", "res://test/a.gd");
    project.test_with(&[], |command| _ = command.env("CI", "true")).exits(1).has("gdextest.focus", "fail", "");
}

#[test]
fn selecting_nothing_is_never_green() {
    let project = mixed_project();
    project.test(&["--filter", "math.ad"]).exits(4).says("the nearest are:\n  math.add");
    project.test(&["math.add", "io.raed"]).exits(4).says("io.read");
    project.test(&["test/jump.gd::test_hihg"]).exits(4).says("res://test/jump.gd::test_high");
    project.test(&["test/deep/wrap.gd::test_it[three]"]).exits(4).says("\n  res://test/deep/wrap.gd::test_it[two]");
    project.run(&["list", "test/deep", "test/jump.gd::test_hihg"]).exits(4);
    project.test(&["--tag", "sloww"]).exits(4).says("slow");
    project.run(&["list", "--filter", "nothing"]).exits(4);
    for (target, why) in [
        ("test/missing.gd", "does not exist"),
        ("project.godot", "not a GDScript"),
        ("test/jump.gd::", "a test after it"),
        ("/", "outside the project"),
    ] {
        project.test(&[target]).exits(2).says(why);
    }

    Sandbox::godot_project().test(&[]).exits(4).says("no tests found");
    script_project(&[("helper", "func help(): pass")]).test(&[]).exits(4).says("has no tests");
    script_project(&[("off", "func xtest_a(): pass")]).test(&[]).exits(4).says("no test ran");
}

#[test]
fn the_start_of_an_id_is_nearest_to_that_id() {
    let suite = "func test_an_empty_lamp_burns_nothing(): pass\nfunc test_is_empty(): pass";
    let run = script_project(&[("a", suite)]).test(&["test/a.gd::test_an_empty"]);
    run.exits(4).says("the nearest are:\n  res://test/a.gd::test_an_empty_lamp_burns_nothing");
}

#[test]
fn a_usage_error_leaves_no_stale_report() {
    let project = script_project(&[("a", "func test_a(): assert_true(true)")]);
    project.run(&["--json", "out.json", "--junit=out.xml"]).exits(0);
    project.run(&["--shard", "2/2", "--json", "out.json", "--junit=out.xml"]).exits(2).says("k/n");
    assert!(!project.exists("out.json") && !project.exists("out.xml"));
}

#[test]
fn shards_add_up_to_a_single_run() {
    let project = mixed_project();
    project.write("test/broken.gd", "extends GdTest\n)(");
    let whole = project.test(&[]);
    project.write("whole.json", whole.json.to_string());
    whole.exits(1).has("res://test/broken.gd::(load)", "fail", "");
    let schemes: [&dyn Fn(usize) -> String; 3] =
        [&|part| format!("--shard={part}/8"), &|part| format!("--partition=count:{}/8", part + 1), &|part| {
            format!("--shard={part}/8 --balance=whole.json")
        }];
    for flags in schemes {
        for part in 0..8 {
            let arguments = format!("{} --json=part{part}.json", flags(part));
            project.run(&arguments.split(' ').collect::<Vec<_>>()).exits(i32::from(part == 0));
        }
        let mut merged = project.run(&["report", "part*.json"]);
        merged.json = serde_json::from_str(&merged.stdout).unwrap();
        assert_eq!(merged.exits(1).outcomes(), whole.outcomes());
    }
}

#[test]
fn shards_that_disagree_on_the_tests_do_not_merge() {
    let project = script_project(&[("a", "func test_a(): fail()\nfunc test_b(): pass\nfunc test_c(): pass")]);
    project.run(&["--partition=count:1/2", "--filter=-test_a", "--json=a.json", "--junit=a.xml"]).exits(0);
    project.run(&["--partition=count:2/2", "--json=b.json", "--junit=b.xml"]).exits(0);
    for files in ["?.json", "?.xml"] {
        project.run(&["report", files]).exits(2).says("divided the tests differently");
    }
}

#[test]
fn a_suite_outside_the_godot_project_fails_the_run() {
    let project = Sandbox::new();
    let suite = "extends GdTest\nfunc test_it(): assert_true(true)";
    project.write("game/project.godot", "").write("game/test/a.gd", suite).write("test/b.gd", suite);
    project.write("test/tool.gd", "extends SceneTree");
    let run = project.test(&[]);
    run.exits(1).has("gdextest.left_out", "fail", "test/b.gd is outside the Godot project");
    assert!(!run.stdout.contains("tool.gd"), "{run}");
    project.write("test/.gdignore", "").test(&[]).exits(0);
}

#[test]
fn failed_reruns_what_failed_until_it_passes() {
    let project =
        script_project(&[("a", "func test_1(): fail()\nfunc test_2(): assert_true(true)"), ("b", "func test_3(): )")]);
    project.test(&[]).exits(1);
    project.test(&["test/a.gd::test_2"]).exits(0);
    assert_eq!(names(project.test(&["--failed"]).exits(1)), "(load) test_1");
    project.write("test/b.gd", "extends GdTest\nfunc test_3(): assert_true(true)");
    assert_eq!(names(&project.test(&["--failed"])), "test_1 test_3");
    assert_eq!(names(&project.test(&["--failed"])), "test_1");
    project.write("test/a.gd", "extends GdTest\nfunc test_1(): assert_true(true)").test(&["--failed"]).exits(0);
    project.test(&["--failed"]).exits(4).says("none of them failed");
}

#[test]
fn a_filter_chooses_the_cases_of_a_script_by_their_labels() {
    let cases = "func get_test_coin_cases(): return [['first coin', [1]], ['second', [2]]]\n\
                 func test_coin(n): assert_gt(n, 0)\nfunc test_plain(): assert_true(true)\n";
    let project = script_project(&[("a", cases), ("b", "func before_all(): fail()\nfunc test_other(): fail()")]);
    for (filter, expected) in [
        ("test_coin[second]", &["test_coin[second]"][..]),
        ("*[first*],test_plain", &["test_coin[first coin]", "test_plain"]),
        ("*a.gd::test_coin[s*", &["test_coin[second]"]),
        ("test_coin,-*second*", &["test_coin[first coin]"]),
        ("coin$", &["test_coin[first coin]", "test_coin[second]"]),
        ("*coin", &["test_coin[first coin]", "test_coin[second]"]),
    ] {
        let run = project.test(&["--filter", filter]);
        let names: Vec<_> = run.exits(0).results().iter().map(|result| &result["name"]).collect();
        assert_eq!(names, expected, "{filter}: {run}");
        assert!(!run.stderr.contains("warning"), "{filter}: {run}");
    }
    project.test(&["--filter", "test_coin[third]"]).exits(4).says("no test selected by test_coin[third]");
}
