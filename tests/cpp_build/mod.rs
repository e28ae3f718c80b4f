//! Building C and C++: the tool's executor, SCons, CMake, and `scaffold`.

mod cmake;
mod fitting;
mod godot_cpp;
mod hidden_inputs;
mod incremental;
#[cfg(target_os = "linux")]
mod macos;
mod plain;
mod scons;
#[cfg(target_os = "linux")]
mod windows;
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

/// Runs a line of a POSIX shell in the project.
#[cfg(unix)]
#[track_caller]
fn shell(project: &Sandbox, line: &str) -> Run {
    let run = Run::of(project.program("sh").args(["-ec", line]));
    run.exits(0);
    run
}

/// A project with an extension that needs no C library, so that Clang can build it for any platform.
fn freestanding_project() -> Sandbox {
    let project = Sandbox::copy_of("testdata/cpp_build/c_extension");
    let source = "#include \"value.h\"\nint helper(void);\n\
        EXPORT unsigned char answer_init(void *a, void *b, GDExtensionInitialization *c) { return helper() + VALUE; }\n";
    let header = "#ifdef _WIN32\n#define EXPORT __declspec(dllexport)\n#else\n#define EXPORT\n#endif\n\
        typedef int GDExtensionInitialization;\n#define VALUE 42\n";
    project.write("src/extension.c", source).write("src/value.h", header);
    project
}

/// The library that `gdextest build` made, or that `gdextest test` made and this machine's engine cannot load.
#[track_caller]
fn built_library(project: &Sandbox, run: &Run) -> std::path::PathBuf {
    let named = regex::Regex::new("(?:test library ->|the fresh build) ([^,\n]+)").unwrap();
    project.root.join(&named.captures(&run.stderr).unwrap_or_else(|| panic!("no library in {run}"))[1])
}

fn scons(project: &Sandbox, arguments: &[&str]) -> Command {
    let mut command = project.program("scons");
    command.args(arguments).env("GDEXTEST_BIN", env!("CARGO_BIN_EXE_gdextest"));
    command
}
