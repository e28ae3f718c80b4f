use std::process::Stdio;

use super::{every_outcome, passing, with_suite};
use crate::support::{Run, Sandbox};

#[test]
fn shows_each_failure_with_what_it_takes_to_act() {
    let run = every_outcome().test(&[]);
    run.exits(1).says("\n  test/outcomes.gd:12\n").says("│ -   17").says("│ +   99");
    run.says("printed by the failing test").says("\\u{1b}[2J").says("skipped: no audio").says("pending: later");
    run.says("FAILED 9 tests, 3 passed, 3 failed, 1 crashed, 1 pending, 1 skipped, 1 risky, 1 leaky");
    assert!(!run.stdout.contains("printed by a passing test") && !run.stdout.contains('\x1b'), "{run}");
}

#[test]
#[cfg(unix)]
fn the_rerun_command_runs_just_that_test() {
    let sandbox = every_outcome();
    let run = sandbox.test(&["--filter", "test_markup", "--all-features", "--no-default-features"]);
    run.says("test --all-features --no-default-features ");
    let line = run.stdout.lines().find_map(|line| line.strip_prefix("  rerun: ")).unwrap();
    let words = shlex::split(line).unwrap();
    let rerun = sandbox.run(&words[1..].iter().map(String::as_str).collect::<Vec<_>>());
    rerun.exits(1).says("FAILED 1 test, 1 failed");
}

#[test]
fn colour_follows_the_flag_then_the_config_then_the_environment() {
    let sandbox = passing();
    let is_coloured = |arguments: &[&str], variables: &[&str]| {
        let mut command = sandbox.command(arguments);
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE").envs(variables.iter().map(|name| (name, "1")));
        Run::of(&mut command).exits(0).stdout.contains('\x1b')
    };
    assert!(is_coloured(&[], &["CLICOLOR_FORCE", "NO_COLOR"]));
    assert!(!is_coloured(&["--color", "never"], &["CLICOLOR_FORCE"]));
    sandbox.write(".gdextest.toml", "[gdextest.test]\ncolor = \"always\"\n");
    assert!(is_coloured(&["--color", "auto"], &["NO_COLOR"]));
}

#[test]
fn engine_output_is_shown_or_saved_on_request() {
    let sandbox =
        with_suite("func test_a():\n\tprint(\"chatter\")\n\tassert_true(true)\nfunc test_b():\n\tassert_true(true)\n");
    let run = sandbox.test(&["--no-capture", "--verbose", "--gdextest-raw-log=logs/raw.txt"]);
    assert!(run.exits(0).stderr.contains("[godot] chatter\n"), "{run}");
    let (_, verbose) = run.stdout.split_once("gdextest: godot output (--verbose):\n").unwrap();
    assert!(verbose.lines().any(|line| line == "chatter"), "{run}");
    assert_eq!(sandbox.read("logs/raw.txt"), format!("gdextest: godot output\n{verbose}"));
}

#[test]
fn the_configured_log_can_be_written_again_but_not_over_a_users_file() {
    let sandbox = passing();
    sandbox.write(".gdextest.toml", "[gdextest.test]\nraw_log = \"engine.txt\"\n");
    sandbox.test(&[]).exits(0);
    sandbox.test(&[]).exits(0);
    sandbox.write("engine.txt", "my notes");
    sandbox.test(&[]).exits(2).says("not a log");
    assert_eq!(sandbox.read("engine.txt"), "my notes");
}

#[test]
fn a_closed_stdout_loses_neither_the_verdict_nor_the_files() {
    for (sandbox, code) in [(passing(), 0), (every_outcome(), 1)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = Run::of(sandbox.command(&["--json", "out.json", "--verbose"]).stdout(Stdio::from(writer)));
        assert!(!run.exits(code).stderr.contains("panicked") && sandbox.exists("out.json"), "{run}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_report_that_could_not_be_written_is_an_error() {
    let full = std::fs::File::create("/dev/full").unwrap();
    Run::of(passing().command(&["--reporter", "junit"]).stdout(full)).exits(2).says("cannot write the report");
}

#[test]
fn annotates_failures_under_github_actions() {
    let sandbox = every_outcome();
    let workspace = sandbox.root.parent().unwrap();
    let run =
        sandbox.test_with(&[], |command| _ = command.env("GITHUB_ACTIONS", "true").env("GITHUB_WORKSPACE", workspace));
    let commands: Vec<_> = run.stdout.lines().filter(|line| line.trim_start().starts_with("::")).collect();
    assert_eq!(commands.len(), 4, "{run}");
    run.says("::error file=my projé/test/outcomes.gd,line=12,title=res%3A//test/outcomes.gd%3A%3Atest_fails::");
    run.says("100%25%0Anot ok 9");
}

#[test]
fn failures_beyond_githubs_ten_annotations_are_in_the_summary() {
    let project = Sandbox::godot_project();
    let tests: String = (1..=12).map(|number| format!("func test_{number}():\n\tfail('```<b>')\n")).collect();
    project.write("test/a.gd", format!("extends GdTest\n{tests}")).write("summary.md", "earlier\n");
    let run = project.test_with(&[], |command| {
        command.env("GITHUB_ACTIONS", "true").env("GITHUB_STEP_SUMMARY", project.root.join("summary.md"));
    });
    assert_eq!(run.exits(1).stdout.matches("::error ").count(), 10, "{run}");
    let summary = project.read("summary.md");
    assert!(summary.starts_with("earlier\n### gdextest: 12 of 12 failed\n"), "{summary}");
    assert!(summary.contains("````\nres://test/a.gd::test_12\nres://test/a.gd:25 ```<b>\n````\n"), "{summary}");
}

#[test]
fn a_syntax_error_is_shown_once_at_its_own_line() {
    let project = Sandbox::new();
    let uses = |code: &str| format!("extends GdTest\nfunc test_it():\n\tassert_not_null({code}.new())\n");
    project
        .write("my game/project.godot", "config_version=5\n[autoload]\nTown=\"*res://town.gd\"\n")
        .write("my game/bag.gd", "class_name Bag\nfunc add():\n\tvar count = = 3\n")
        .write("my game/shop.gd", "class_name Shop\nvar bag := Bag.new()\n")
        .write("my game/town.gd", "extends Node\nvar shop := Shop.new()\n")
        .write("my game/test/by_class.gd", uses("Bag"))
        .write("my game/test/by_path.gd", uses("preload(\"../bag.gd\")"));
    let run = project.test(&[]);
    run.exits(1).says("\n  my game/bag.gd:3\n").says("fails: gdextest.(startup), res://test/by_");
    assert_eq!(run.stdout.matches("Error").count(), 1, "{run}");
    for id in ["(startup)", "res://test/by_class.gd::(load)", "res://test/by_path.gd::(load)"] {
        assert_eq!(run.result(id)["failures"][0]["file"], "res://bag.gd", "{run}");
    }
}
