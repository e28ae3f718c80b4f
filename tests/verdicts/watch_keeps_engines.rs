//! When only suites change, a round clones the engine that is paused already, and cannot tell.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use super::script_project;
use super::watch::{Watching, assert_round};
use crate::support::Sandbox;

/// `Boot.id` tells one boot from another.
const BOOT: &str = "extends Node
var id := OS.get_process_id()
var level := FileAccess.get_file_as_string('res://.data/level.dat')
var lines := []";

fn suite(body: &str) -> String {
    format!("extends GdTest\nfunc test_it():\n\t{body}\nfunc test_boot(): fail('engine#%d.' % Boot.id)\n")
}

fn game() -> Sandbox {
    let project = script_project(&[]);
    project.write("project.godot", "config_version=5\n[autoload]\nBoot=\"*res://boot.gd\"\n");
    project.write("boot.gd", BOOT).write(".data/level.dat", "one").write(".gitignore", "*.dat\n");
    project.write("test/a.gd", suite("assert_true(true)")).write("test/b.gd", suite("assert_true(true)"));
    project
}

fn boot_of(round: &str) -> String {
    let start = round.find("engine#").unwrap_or_else(|| panic!("{round}"));
    round[start..].split_inclusive('.').next().unwrap().into()
}

fn watch(project: &Sandbox) -> Watching {
    Watching::of(&mut project.command(&["--watch", "--json", "results.json"]))
}

#[test]
fn an_edited_suite_runs_in_the_same_engine_until_anything_else_changes() {
    let project = game();
    let mut watching = watch(&project);
    let boot = boot_of(&watching.round());
    for (body, expected) in [
        ("fail('second text')", "second text"),
        // It is rewritten only from now on.
        ("assert(false, 'soft'); fail('went on')", "went on"),
        ("var broken: int = ''", "Cannot assign"),
        ("fail('level ' + Boot.level)", "level one"),
    ] {
        project.write("test/.a.gd.swp", body).write("test/a.gd", suite(body));
        let round = watching.round();
        assert!(round.contains(expected) && (round.contains(&boot) || body.contains("broken")), "{round}");
    }
    // The watcher takes no notice of this file.
    project.write(".data/level.dat", "two").write("test/a.gd", suite("fail('level ' + Boot.level + '!')"));
    assert_round(watching.round(), &["level two!"], &[&boot]);
    project.write("boot.gd", format!("{BOOT}\nvar added := 'new member'"));
    let boot = boot_of(&watching.round());
    project.write("test/b.gd", suite("fail(Boot.added)"));
    assert_round(watching.round(), &["new member", &boot], &[]);
}

#[test]
fn a_suite_that_the_engine_has_loaded_gets_a_new_engine() {
    let project = game();
    project.write("boot.gd", format!("{BOOT}\nconst SUITE = preload('res://test/a.gd')"));
    let mut watching = watch(&project);
    watching.round();
    project.write("test/a.gd", suite("fail('second text')"));
    assert_round(watching.round(), &["second text"], &[]);
}

#[test]
fn an_edited_suite_does_not_see_what_was_loaded_for_its_old_text() {
    let project = game();
    let padding = "-".repeat(50_000);
    project.write("loud.gd", format!("class_name Loud\nstatic func _static_init(): Boot.lines.append(1)\n#{padding}"));
    let (with, without) =
        (suite("fail('heard %s' % [Boot.lines]); Loud.new()"), suite("fail('heard %s' % [Boot.lines])"));
    project.write("test/a.gd", &with).write("test/b.gd", &with);
    let mut watching = watch(&project);
    let boot = boot_of(&watching.round());
    project.write("test/a.gd", without);
    assert_round(watching.round(), &["heard []", &boot], &["heard [1]"]);
    project.write("test/a.gd", with);
    assert_round(watching.round(), &["heard [1]", &boot], &["heard []"]);
}

#[test]
fn a_round_stays_red_while_a_suite_that_it_did_not_run_is() {
    let passes = "func test_a(): assert_true(true)";
    let project = script_project(&[("a", passes), ("b", "func test_b(): fail()"), ("c", "func test_c(")]);
    let mut watching = watch(&project);
    watching.round();
    project.write("test/a.gd", format!("extends GdTest\n{passes}\n\n"));
    assert_round(watching.round(), &["FAILED", "did not run", "b.gd::test_b", "c.gd::(load)"], &[]);
    project.write("test/b.gd", format!("extends GdTest\n{passes}"));
    assert_round(watching.round(), &["FAILED", "c.gd::(load)"], &["test_b"]);
    project.write("test/c.gd", format!("extends GdTest\n{passes}"));
    assert_round(watching.round(), &["PASSED"], &["did not run"]);
}

#[test]
fn requests_name_their_targets_and_share_an_engine() {
    let project = game();
    let mut command = project.command(&["--on-request", "--reporter", "json"]);
    let mut tool = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let (mut requests, mut events) = (tool.stdin.take().unwrap(), BufReader::new(tool.stdout.take().unwrap()));
    let mut ask = |targets: &str| {
        writeln!(requests, "{targets}").unwrap();
        let mut round = String::new();
        while !round.contains("round_end") {
            assert_ne!(events.read_line(&mut round).unwrap(), 0, "{round}");
        }
        round
    };
    let boot = boot_of(&ask(r#"["res://test/a.gd"]"#));
    project.write("test/b.gd", suite("fail('second text')"));
    assert_round(ask(r#"["res://test/b.gd"]"#), &["second text", &boot, r#""code":1"#], &["a.gd"]);
    assert_round(ask(r#"["res://test/a.gd::test_none"]"#), &[r#""code":4"#], &[]);
    assert_round(ask(r#"["res://test/a.gd::test_it"]"#), &[r#""code":0"#], &["test_boot", "test_none"]);
    assert_round(ask("[]"), &["a.gd", "b.gd", &boot], &[]);
    drop(requests);
    tool.wait().unwrap();
}
