//! `scaffold`, and SConstructs that call the SConscript.

use super::{answer_project, answer_source, answers, scons, suite};
use crate::support::{Run, Sandbox, checkout, godot};

const UNWIRED: &str = "env = Environment()\r\nDefault(env.SharedLibrary('bin/x', Glob('src/*.c')))";

fn wired_with(exports: &str) -> Sandbox {
    let project = answer_project();
    project.write("extern/gdextest/SConscript", std::fs::read(checkout().join("SConscript")).unwrap());
    project.write("src/answer.c", answer_source("42"));
    let call = format!(
        "env.SConscript('extern/gdextest/SConscript', variant_dir='build/gdextest', duplicate=0, \
         exports={{'env': env, 'gdextest': {{{exports}}}}})"
    );
    project.write("SConstruct", format!("{UNWIRED}\nlibrary = {call}\nif library: Default(library)\n"));
    project
}

#[test]
fn scaffold_shows_then_makes_its_changes_once() {
    let project = answer_project();
    project.write("SConstruct", UNWIRED).write("src/answer.c", answer_source("42"));
    project.write("SConstruct.gdextest.bak", "an earlier backup");
    let before = project.files();
    project.run(&["scaffold"]).exits(2).says("+++ b/SConstruct").says("+++ b/tests/smoke.cpp");
    assert_eq!(project.files(), before);

    project.run(&["scaffold", "--apply"]).exits(0).says("[ok] SConstruct wiring");
    let script = project.read("SConstruct");
    assert!(script.starts_with(UNWIRED) && script.matches('\n').count() == script.matches("\r\n").count());
    assert_eq!(project.read("SConstruct.gdextest.bak"), "an earlier backup");
    assert_eq!(project.read("SConstruct.gdextest.2.bak"), UNWIRED);
    answers(&project, 42).passed("smoke.framework_is_wired");

    let wired = project.write("tests/smoke.cpp", "// mine\n").files();
    project.run(&["scaffold", "--apply"]).exits(0);
    assert_eq!(project.files(), wired);
    project.run(&["scaffold", "--apply", "--force"]).exits(0);
    assert_eq!(project.read("tests/smoke.cpp.gdextest.bak"), "// mine\n");
}

#[cfg(unix)]
#[test]
fn scaffold_passes_over_a_python_that_does_not_run() {
    let project = answer_project();
    // Windows has such a `python3`, which only points to its app store.
    project.write("SConstruct", UNWIRED).write("stubs/python3", "#!/bin/sh\nexit 49\n");
    super::shell(&project, "chmod +x stubs/python3");
    let path = format!("{}/stubs:{}", project.root.display(), std::env::var("PATH").unwrap());
    Run::of(project.command(&["scaffold"]).env("PATH", path)).says("+++ b/SConstruct");
}

#[test]
fn scaffold_writes_nothing_where_it_cannot_wire() {
    let project = Sandbox::new();
    project.run(&["scaffold", "--apply"]).exits(2).says("neither an SConstruct");
    let before = project.write("SConstruct", "sources = [\n").files();
    project.run(&["scaffold", "--apply"]).exits(2).says("not be valid Python");
    assert_eq!(project.files(), before);
}

#[cfg(target_os = "linux")]
#[test]
fn with_tests_off_the_release_build_is_untouched_and_needs_no_tool() {
    let project = wired_with("");
    let release = || {
        let run = Run::of(scons(&project, &[]).env("GDEXTEST_BIN", "/no/such/tool"));
        let library = std::fs::read(project.root.join("bin/libx.so")).unwrap_or_else(|_| panic!("{run}"));
        Run::of(&mut scons(&project, &["-c"])).exits(0);
        (run, library)
    };
    let (run, wired) = release();
    run.says("gdextest: disabled");
    project.write("SConstruct", UNWIRED);
    assert!(wired == release().1);
}

#[cfg(target_os = "linux")]
#[test]
fn scons_builds_a_fixture_that_runs_by_hand_and_the_alias_gives_the_verdict() {
    let exports = "'suites': [File('other/chosen.cpp'), '#tests/answer.cpp', Glob('src/*.c')], 'out_dir': 'out', \
                   'out_name': 'libmine', 'fixture_dir': 'build/by hand', 'entry_symbol': 'mine_init'";
    let project = wired_with(exports);
    project
        .write("other/chosen.cpp", suite("chosen", "", "GDEX_EXPECT_TRUE(true);"))
        .write("tests/unlisted.cpp", "#error\n");
    let by_tool = answers(&project, 42);
    by_tool.passed("chosen.works");

    Run::of(&mut scons(&project, &["-j2", "tests=yes"])).exits(0).says("test library -> ").says("fixture -> ");
    assert!(project.exists("out/libmine.so") && project.exists("bin/libx.so"));
    let mut engine = project.program("timeout");
    engine.arg("120").arg(godot()).env("XDG_DATA_HOME", project.root.join("build/data"));
    Run::of(engine.args([
        "--headless",
        "--path",
        "build/by hand",
        "--",
        "--gdextest-run",
        "--gdextest-json=../results.json",
    ]))
    .exits(0);
    assert!(project.read("build/results.json").contains("chosen"));

    project.write("src/answer.c", answer_source("43"));
    let alias = Run::of(&mut scons(&project, &["gdextest"]));
    alias.exits(2).says("Compiling src/answer.c").says("answer.works").says("43");
    assert!(!alias.stderr.contains("compiling C++") && !alias.stdout.contains("Compiling other"), "{alias}");
}

#[test]
fn bad_exports_and_a_wrong_entry_are_named() {
    wired_with("'entry': ''").test(&[]).exits(2).says("the export 'entry' is empty");
    wired_with("'suits': ['a.cpp']").test(&[]).exits(2).says("unknown field `suits`");
    let project = wired_with("'entry': 'entry.cpp', 'suites': ['src/answer.c']");
    project.test(&[]).exits(2).says("passes entry.cpp to gdextest, but it is missing");
    project.write("entry.cpp", "extern \"C\" void another_name() {}\n");
    project.test(&[]).exits(2).says("does not export its entry symbol `gdextest_library_init`");
}

#[test]
fn an_exported_fixture_directory_cannot_reach_the_users_files() {
    for dir in ["build/gdextest/../../src", "src", "build/gdextest"] {
        let project = wired_with(&format!("'fixture_dir': '{dir}'"));
        project.write("src/answer.c", answer_source("43"));
        let before = project.files();
        project.test(&["--keep-fixture"]).says("cannot use `directory`");
        assert_eq!(project.files(), before, "{dir}");
    }
}
