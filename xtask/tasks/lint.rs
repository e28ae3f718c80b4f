//! `cargo xtask lint`.

use anyhow::{Result, ensure};
use clap::ValueEnum;
use rayon::prelude::*;
use xshell::cmd;

use crate::tools::{RUST_API, TOOL, Tools};
use crate::{api_floor, platforms};

/// Test data is broken on purpose, and templates have holes.
const NOT_LINTED: [&str; 2] = [":!testdata", ":!*.jinja"];
const MINGW: &str = "x86_64-w64-mingw32-g++-posix";
const WARNINGS: [&str; 4] = ["-fsyntax-only", "-Wall", "-Wextra", "-Werror"];

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Check {
    Rustfmt,
    Clippy,
    ClangFormat,
    /// Compile the C and C++ code with warnings as errors
    Warnings,
    Ruff,
    Mypy,
    Gdformat,
    Gdlint,
    Shellcheck,
    Actionlint,
    /// In-engine code uses only what Godot 4.5 has
    Api,
    /// Type-check the tool for Windows and macOS, if Rust has their standard libraries
    Platforms,
}

pub fn run(tools: &Tools, checks: &[Check]) -> Result<()> {
    let mut failed = Vec::new();
    for check in if checks.is_empty() { Check::value_variants() } else { checks } {
        let name = check.to_possible_value().expect("none is skipped").get_name().to_owned();
        eprintln!("xtask: {name}");
        if let Err(error) = perform(tools, *check) {
            eprintln!("xtask: {name} failed: {:.300}", format!("{error:#}"));
            failed.push(name);
        }
    }
    ensure!(failed.is_empty(), "these checks failed: {}", failed.join(", "));
    Ok(())
}

fn perform(tools: &Tools, check: Check) -> Result<()> {
    let shell = &tools.shell;
    let files = |patterns: &[&str]| tools.files(&[patterns, &NOT_LINTED].concat());
    let python = || files(&["*.py", "*SConscript", "*SConstruct"]);
    let gdtoolkit = |program| tools.python_program(program, "gdtoolkit");
    match check {
        Check::Rustfmt => {
            // Templates land in users' crates, which have rustfmt's default style.
            cmd!(shell, "rustfmt --check --edition 2024").args(files(&["*.rs", ":!templates"])?).quiet().run()?;
        }
        Check::Clippy => {
            for workspace in [TOOL, RUST_API] {
                tools.cargo("clippy", workspace).args(["--all-targets", "--", "-D", "warnings"]).run()?;
            }
        }
        Check::ClangFormat => {
            cmd!(shell, "clang-format --dry-run --Werror").args(files(&["*.c", "*.cpp", "*.h"])?).quiet().run()?;
        }
        Check::Warnings => compile_with_warnings(tools)?,
        Check::Ruff => {
            tools.python_program("ruff", "ruff")?.args(["check", "--quiet", "--no-cache"]).args(python()?).run()?;
            tools.python_program("ruff", "ruff")?.args(["format", "--check", "--no-cache"]).args(python()?).run()?;
        }
        Check::Mypy => {
            let source = files(&["*.py", ":!tests", ":!examples"])?;
            tools.python_program("mypy", "mypy")?.args(["--cache-dir", "target/mypy"]).args(source).run()?;
        }
        Check::Gdformat => gdtoolkit("gdformat")?.arg("--check").args(files(&["*.gd"])?).run()?,
        Check::Gdlint => gdtoolkit("gdlint")?.args(files(&["*.gd"])?).run()?,
        Check::Shellcheck => {
            cmd!(shell, "shellcheck gdextest").args(files(&[".ci/*", ":!*.txt", ":!*.def"])?).quiet().run()?
        }
        Check::Actionlint => match tools.find("actionlint") {
            Some(program) => shell.cmd(program).args(files(&[".github/workflows/*"])?).quiet().run()?,
            None => eprintln!("xtask: not run, for lack of actionlint"),
        },
        Check::Platforms => platforms::check(tools)?,
        Check::Api => api_floor::check(tools)?,
    }
    Ok(())
}

/// Leaves out the bridges, which only the tests compile.
const NEEDS_OTHER_FRAMEWORKS: &str = ":!src/framework/hosted";

fn compile_with_warnings(tools: &Tools) -> Result<()> {
    let c = ["-std=gnu11", "-D_GNU_SOURCE", "-DCAN_CLONE", "-Wno-unused-parameter"];
    let cpp = ["-std=c++20", "-Iinclude", "-DGDEXTEST_ENABLED", "-DGDEXTEST_BUILDING"];
    let mut cpp_compilers = vec!["g++", "clang++"];
    match tools.find(MINGW) {
        Some(_) => cpp_compilers.push(MINGW),
        None => eprintln!("xtask: the C++ core was not compiled for Windows; that needs {MINGW}"),
    }
    let languages = [
        ("src/*.c", vec!["gcc", "clang"], &c[..]),
        ("src/*.cpp", cpp_compilers, &cpp),
        ("tests/*.cpp", vec!["clang++"], &["-std=c++20", "-Iinclude", "-Isrc"]),
    ];
    let mut commands: Vec<std::process::Command> = Vec::new();
    for (pattern, compilers, flags) in languages {
        for compiler in compilers {
            for file in tools.files(&[pattern, NEEDS_OTHER_FRAMEWORKS])? {
                commands.push(cmd!(tools.shell, "{compiler} {WARNINGS...} {flags...} {file}").into());
            }
        }
    }
    match tools.shell.var_os("MACOS_SDK") {
        // On macOS the tool's build goes on without this library if it does not compile, so nothing else would tell.
        Some(sdk) => {
            let flags = ["--target=x86_64-apple-macos12", "-std=gnu11", "-Wno-unused-parameter", "-isysroot"];
            let files = ["src/snapshot/entry.c", "src/snapshot/crash.c"];
            commands.push(cmd!(tools.shell, "clang {WARNINGS...} {flags...} {sdk} {files...}").into());
        }
        None => eprintln!("xtask: the crash recorder was not compiled for macOS; that needs MACOS_SDK"),
    }
    let statuses = commands.into_par_iter().map(|mut command| command.status()).collect::<Result<Vec<_>, _>>();
    let statuses = statuses.map_err(|error| anyhow::anyhow!("GCC and Clang are both needed: {error}"))?;
    ensure!(statuses.iter().all(|status| status.success()), "a compiler warned");
    Ok(())
}
