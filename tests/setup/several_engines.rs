#![cfg(unix)]

use std::os::unix::fs::PermissionsExt;

use crate::support::{Run, Sandbox, godot};

const BOTH: [&str; 4] = ["--godot", "./old", "--godot", "./new"];

/// A project with two launchers of the real engine, and a test that fails under the one called `old`.
fn project() -> Sandbox {
    let project = Sandbox::godot_project();
    for name in ["old", "new"] {
        project.write(name, format!("#!/bin/sh\nWHICH={name} exec '{}' \"$@\"\n", godot().display()));
        std::fs::set_permissions(project.root.join(name), PermissionsExt::from_mode(0o755)).unwrap();
    }
    project.write(
        "rule.gd",
        "static func holds():\n\tif OS.get_environment('WHICH') == 'old':\n\t\treturn false\n\treturn true\n",
    );
    project.write(
        "test/a.gd",
        "extends GdTest\nfunc test_always():\n\tassert(true)\nfunc test_rule():\n\tassert(load('res://rule.gd').holds())\n",
    );
    project
}

fn verdicts(run: &Run) -> Vec<String> {
    let verdict =
        |result: &serde_json::Value| ["engine", "name", "status"].map(|it| result[it].as_str().unwrap_or("")).join(" ");
    run.results().iter().map(verdict).collect()
}

#[test]
fn a_repeated_flag_runs_each_engine_and_reports_them_together() {
    let project = project();
    let run =
        project.test(&[&BOTH[..], &["--junit", "out.xml", "--coverage", "--min-branch-coverage", "100"]].concat());
    run.exits(1).says("FAILED res://test/a.gd::test_rule (on ./old)").says("--godot ./old res://test/a.gd::test_rule");
    let expected = ["./old test_always pass", "./old test_rule fail", "./new test_always pass", "./new test_rule pass"];
    assert_eq!(verdicts(&run), expected, "{run}");
    assert!(project.read("out.xml").contains("name=\"test_rule (on ./new)\""));
    assert!(project.read("coverage/lcov.info").contains("DA:2,2\n"), "{run}");
    project.run(&["list", "--failed"]).exits(0).says("test_rule");

    let misspelt = project.test(&["--godot", "./new", "--godot", "./nwe"]);
    assert!(misspelt.exits(2).says("nwe").json.is_null(), "{misspelt}");
}

#[test]
fn an_engine_that_cannot_boot_fails_the_run_and_the_others_still_run() {
    let project = project();
    project.write("project.godot", "config_version=5\n[autoload]\nBoot=\"*res://boot.gd\"\n");
    project.write(
        "boot.gd",
        "extends Node\nfunc _ready():\n\tif OS.get_environment('WHICH') == 'old':\n\t\tOS.crash('')\n",
    );
    let run = project.test(&BOTH);
    run.exits(2).says("on the engine ./old");
    assert_eq!(
        verdicts(&run),
        ["./old incomplete_run fail", "./new test_always pass", "./new test_rule pass"],
        "{run}"
    );
}

#[test]
fn listed_versions_must_all_be_there_and_their_shards_merge() {
    let project = project();
    let build = Run::of(project.program(godot()).arg("--version")).stdout;
    let numbers: Vec<_> = build.trim().split('.').take_while(|part| part.parse::<u32>().is_ok()).collect();
    let (series, exact) = (numbers[..2].join("."), [&numbers[..], &["0"]].concat()[..3].join("."));
    project.run(&["init", "--ci", "--no-editor", "--godot-versions", &format!("{series},{exact}")]).exits(0);
    assert!(project.read(".github/workflows/gdextest.yml").contains(&format!("godot: [\"{series}\", \"{exact}\"]")));
    assert_eq!(project.test(&[]).exits(0).results().len(), 4);

    for (version, shard) in [(&series, "0/1"), (&exact, "0/1")] {
        project.run(&["--godot", version, "--shard", shard, "--json", &format!("shard-{version}.json")]).exits(0);
    }
    project.run(&["report", "shard-*.json", "--console"]).exits(0).says(&format!("test_rule (on {exact})"));

    project.write(".gdextest.toml", format!("[gdextest]\ngodot_versions = ['{series}', '4.99']\noffline = true\n"));
    project.test(&[]).exits(2).says("no Godot 4.99 was found");
}
