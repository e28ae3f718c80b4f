//! `cargo xtask fuzz`: one libFuzzer program for the Rust and the C++ parsers, so that they can be compared.

use anyhow::{Context, Result, ensure};
use xshell::cmd;

use crate::tools::{Tools, without_package_variables};

const SEEDS: &str = "testdata/fuzz";
const WORK: &str = "target/fuzz";
/// Only our own crate gets these, so the dependencies need no second build.
const RUST_FLAGS: [&str; 7] = [
    "--cfg=fuzzing",
    "-Copt-level=2",
    "-Cpasses=sancov-module",
    "-Cllvm-args=-sanitizer-coverage-level=4",
    "-Cllvm-args=-sanitizer-coverage-inline-8bit-counters",
    "-Cllvm-args=-sanitizer-coverage-pc-table",
    "-Cllvm-args=-sanitizer-coverage-trace-compares",
];
const CPP_FLAGS: [&str; 7] = [
    "-std=c++20",
    "-O1",
    "-g1",
    "-Iinclude",
    "-Isrc",
    "-fsanitize=fuzzer,address,undefined",
    "-fno-sanitize-recover=all",
];
/// An input that takes more time or memory is a find.
const LIMITS: [&str; 3] = ["-timeout=10", "-rss_limit_mb=2048", "-print_final_stats=1"];

pub fn run(tools: &Tools, names: &[String], seconds: u32) -> Result<()> {
    let shell = &tools.shell;
    let names = tools.folders(SEEDS, names)?;
    build(tools)?;
    let mut failed = Vec::new();
    for name in names {
        let corpus = shell.create_dir(format!("{WORK}/corpus/{name}"))?;
        let options = [format!("-max_total_time={seconds}"), format!("-artifact_prefix={WORK}/{name}-")];
        let fuzzer = cmd!(shell, "{WORK}/fuzzer {LIMITS...} {options...} {corpus} {SEEDS}/{name}");
        if fuzzer.env("FUZZ_TARGET", &name).run().is_err() {
            failed.push(name);
        }
    }
    ensure!(failed.is_empty(), "{WORK} has a find for {}; fix it, and keep it in {SEEDS}", failed.join(", "));
    Ok(())
}

fn build(tools: &Tools) -> Result<()> {
    let shell = &tools.shell;
    let options = ["--locked", "--package=gdextest-cli", "--features=xtask", "--lib", "--crate-type=staticlib"];
    without_package_variables(cmd!(shell, "cargo rustc {options...} --target-dir target -- {RUST_FLAGS...}")).run()?;
    let core = tools.files(&["src/framework/*.cpp", "tests/fuzz/*.cpp"])?;
    let unity: String = core.iter().map(|file| format!("#include \"../../{file}\"\n")).collect();
    shell.write_file(format!("{WORK}/unity.cpp"), unity)?;
    let link = cmd!(shell, "clang++ {CPP_FLAGS...} {WORK}/unity.cpp target/debug/libgdextest_cli.a -o {WORK}/fuzzer");
    link.run().context("fuzzing needs Clang with its libFuzzer and sanitizer runtimes")
}
