//! Building C and C++: the tool's executor, SCons, CMake, and `scaffold`.

mod cmake;
mod godot_cpp;
mod hidden_inputs;
mod incremental;
mod plain;
mod scons;
mod wiring;

use std::process::Command;

use crate::support::{Run, Sandbox};

/// A suite with `prelude` at its top and one test, `name.works`. The body is on line 5.
fn suite(name: &str, prelude: &str, body: &str) -> String {
    format!(
        "#include <gdextest/assert.h>\n#include <gdextest/registry.h>\n{prelude}\nGDEX_TEST({name}, works) {{\n{body}\n}}\n"
    )
}

/// A project whose test `answer.works` passes while the C function `answer()` returns 42.
fn answer_project() -> Sandbox {
    let project = Sandbox::new();
    project.write("tests/answer.cpp", suite("answer", "extern \"C\" int answer();", "GDEX_EXPECT_EQ(answer(), 42);"));
    project
}

fn answer_source(expression: &str) -> String {
    format!("#ifdef __cplusplus\nextern \"C\"\n#endif\nint answer(void) {{ return {expression}; }}\n")
}

/// Checks that the project's `answer()` is now `value`.
#[track_caller]
fn answers(project: &Sandbox, value: i32) -> Run {
    let run = project.test(&["--explain"]);
    if value == 42 {
        run.exits(0).passed("answer.works");
    } else {
        run.exits(1).has("answer.works", "fail", "tests/answer.cpp:5").has("answer.works", "fail", &value.to_string());
    }
    run
}

/// The steps that `--explain` printed, each with its reason, without those that all checkouts share.
fn steps(run: &Run) -> Vec<&str> {
    let lines = run.stderr.lines().filter_map(|line| line.strip_prefix("gdextest: "));
    let is_step = |line: &&str| ["read ", "compile ", "link "].iter().any(|verb| line.starts_with(verb));
    let mut steps: Vec<_> = lines.filter(is_step).filter(|line| !line.starts_with("compile the ")).collect();
    steps.sort();
    steps
}

#[track_caller]
fn builds_nothing(project: &Sandbox) {
    assert_eq!(steps(project.run(&["build", "--explain"]).exits(0)), [""; 0]);
}

fn scons(project: &Sandbox, arguments: &[&str]) -> Command {
    let mut command = project.program("scons");
    command.args(arguments).env("GDEXTEST_BIN", env!("CARGO_BIN_EXE_gdextest"));
    command
}
