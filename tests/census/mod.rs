//! Every test of a repository runs, is deselected by the user, or fails the run as left out.

mod native;
mod scripts;

use crate::support::{Run, Sandbox};

const PASSING: &str = "extends GdTest\nfunc test_it(): assert_true(true)\n";
const FAILING: &str = "extends GdTest\nfunc test_it(): assert_eq(1, 2)\n";
const GUT: &str = "extends GutTest\nfunc test_old(): assert_eq(1, 2)\n";
const WAT: &str = "extends WATTest\nfunc test_old(): asserts.is_equal(1, 2)\n";

/// Checks that `gdextest.left_out` has one line for each of `expected`, which holds both of its texts, and no other.
#[track_caller]
fn leaves_out(run: &Run, expected: &[(&str, &str)]) {
    let message = run.exits(1).result("gdextest.left_out")["failures"][0]["message"].as_str().unwrap();
    for (file, cause) in expected {
        assert!(message.lines().any(|line| line.contains(file) && line.contains(cause)), "{file}, {cause}: {message}");
    }
    let is_config = |line: &&str| line.starts_with("[[") || line.starts_with("glob = ");
    assert_eq!(message.lines().filter(|line| !is_config(line)).count(), expected.len() + 1, "{message}");
}

fn suites(run: &Run) -> Vec<&str> {
    let mut suites: Vec<_> = run.results().iter().map(|result| result["suite"].as_str().unwrap()).collect();
    suites.sort_unstable();
    suites.dedup();
    suites
}

#[test]
fn left_out_tests_count_wherever_the_selection_covers_them() {
    let project = Sandbox::godot_project();
    project.write("tests/old/test_a.gd", WAT);
    let old = [("res://tests/old/test_a.gd:1", "another runner")];
    for arguments in [&[][..], &["tests"], &["tests/old/test_a.gd"], &["--filter=*old"], &["--shard=0/2"]] {
        leaves_out(&project.test(arguments), &old);
    }
    project.run(&["--junit=report.xml"]).exits(1);
    assert!(project.read("report.xml").contains("left_out"));
    project.run(&["list"]).exits(0).says("left out: res://tests/old/test_a.gd");
    project.run(&["doctor"]).says("left out: res://tests/old/test_a.gd");

    project.write("tests/new.gd", PASSING);
    for arguments in [&["tests/new.gd"], &["--filter=-*test_old"]] {
        project.test(arguments).exits(0);
    }
    for part in 0..2 {
        project.run(&[&format!("--shard={part}/2"), &format!("--json=part{part}.json")]).exits(1 - part);
    }
    project.run(&["report", "part?.json"]).exits(1).says("left_out");
    project.write(".gdextest.toml", "[gdextest.test]\nexclude = ['tests/old']\n").test(&[]).exits(0);
}

#[test]
#[ignore = "needs git"]
fn left_out_tests_count_when_nothing_has_changed() {
    let project = Sandbox::godot_project();
    project.write("test/old.gd", WAT).write("test/new.gd", PASSING);
    for git in ["init -q", "add .", "-c user.name=a -c user.email=a@example.invalid commit -qm a"] {
        Run::of(project.program("git").args(git.split(' '))).exits(0);
    }
    leaves_out(&project.test(&["--changed-only"]), &[("res://test/old.gd", "another runner")]);
}

#[test]
fn an_archive_remembers_the_tests_that_it_does_not_hold() {
    let project = Sandbox::new();
    project.write("game/project.godot", "").write("game/test/a.gd", PASSING).write(".gdextest.toml", "");
    project
        .write("Test/b.gd", FAILING)
        .write("unit/c.cpp", "#include <boost/test/unit_test.hpp>\nBOOST_AUTO_TEST_CASE(c) {}\n");
    project.run(&["archive", "-o", "all.tgz"]).exits(0);
    let run = Sandbox::new().test(&["--archive", project.root.join("all.tgz").to_str().unwrap()]);
    leaves_out(&run, &[("Test/b.gd", "outside the Godot project"), ("unit/c.cpp:2", "another runner")]);
}

#[test]
fn a_run_in_which_every_test_skips_itself_is_not_green() {
    let project = Sandbox::godot_project();
    project.write("test/a.gd", "extends GdTest\nfunc before_all(): skip(\"no\")\nfunc test_it(): fail()\n");
    project.write("test/b.gd", "extends GdTest\nfunc test_it(): skip(\"no\")\nfunc xtest_it(): pass\n");
    for arguments in [&[][..], &["--filter=*it"], &["--shard=0/1"]] {
        project.test(arguments).exits(4).says("no test ran");
    }
    project.write("test/c.gd", PASSING).test(&[]).exits(0);
}
