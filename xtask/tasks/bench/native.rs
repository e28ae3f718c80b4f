//! C++ and Rust workloads.

use anyhow::Result;
use xshell::cmd;

use super::timing::{self, FEW, MANY};
use super::workload::Workload;
use super::{Bench, Target};

const INCLUDES: &str = "#include <gdextest/assert.h>\n#include <gdextest/registry.h>\n";
const NEW_CPP_TEST: &str = "GDEX_TEST(edited, test_NUMBER) { GDEX_EXPECT(true); }";

pub fn plain_cpp(bench: &mut Bench) -> Result<()> {
    let project = Workload::empty(bench)?;
    project.write("tests/suites.cpp", &format!("{INCLUDES}{}", project.repeat("suite.cpp", 0..60)?))?;
    bench.row("60 C++ suites", project.time(bench, MANY, "")?, Target::None);
    bench.row("The same with `--coverage`", project.time(bench, FEW, "--coverage")?, Target::None);
    project.write(".gdextest.toml", "[gdextest.host]\nmode = 'editor'\n")?;
    let editor_boot = bench.engine_boot(&Workload::godot_project(bench)?, &["--editor", "--quit"], FEW)?;
    let target = Target::Derived(2.0 * editor_boot, "2 editor boots".into());
    bench.row("The same in editor mode", project.time(bench, FEW, "")?, target);

    let project = Workload::example(bench, "cpp-plain")?;
    bench.row("Plain C++ example, nothing changed", project.time(bench, MANY, "")?, Target::Boots(2.0));
    let sanitized = project.time(bench, FEW, "--sanitize address,undefined")?;
    bench.row("The same with `--sanitize address,undefined`", sanitized, Target::None);
    Ok(())
}

pub fn godot_cpp(bench: &mut Bench) -> Result<()> {
    let shell = &bench.tools.shell;
    let project = Workload::example(bench, "cpp")?;
    let forget_checkout = || Ok(shell.remove_path(project.root.join("build"))?);
    let cold = project.time_after(bench, FEW, || forget_checkout().and(Ok(shell.remove_path(&project.cache)?)))?;
    let second_checkout = timing::median(FEW, || {
        let mut other = Workload::example(bench, "cpp")?;
        other.cache.clone_from(&project.cache);
        timing::time(&mut other.gdextest(bench, ""), 0)
    })?;
    bench.row("godot-cpp example, every cache empty", cold, Target::Seconds(20.0));
    bench.row("A second checkout, user cache warm", second_checkout, Target::Seconds(6.0));
    bench.row("Nothing changed", project.time(bench, MANY, "")?, Target::Boots(2.0));
    let edit = || project.edit("tests/countdown.cpp", NEW_CPP_TEST);
    bench.row("One suite file edited", project.time_after(bench, 5, edit)?, Target::Seconds(1.5));
    let watch = timing::save_to_verdict(&mut project.gdextest(bench, ""), edit)?;
    bench.row("The same with `--watch`", watch, Target::Seconds(2.0));

    for number in 0..2000 {
        project.write(&format!("src/part_{number}.cpp"), &format!("int part_{number}() {{ return {number}; }}\n"))?;
    }
    bench.row("Nothing changed, 2,000 source files", project.time(bench, MANY, "")?, Target::Boots(2.0));
    Ok(())
}

pub fn rust(bench: &mut Bench) -> Result<()> {
    let shell = &bench.tools.shell;
    let _shared_target = crate::test::share_rust_target(bench.tools);
    let project = Workload::example(bench, "rust")?;
    let manifest = shell.read_file(project.root.join("rust/Cargo.toml"))?;
    let api = shell.current_dir().join("src/rust");
    project.write("rust/Cargo.toml", &manifest.replace("\"../../../src/rust\"", &format!("{api:?}")))?;
    let build = cmd!(shell, "cargo test --no-run --lib --manifest-path rust/Cargo.toml");
    let mut cargo = project.inside(build);
    let three_boots = 3.0 * bench.boot;

    let no_op = timing::median(MANY, || timing::time(&mut cargo, 0))?;
    let target = Target::Derived(no_op + three_boots, "Cargo's no-op and 3 boots".into());
    bench.row("Rust example, nothing changed", project.time(bench, MANY, "")?, target);

    let edit = || project.edit("rust/src/health.rs", "#[cfg(test)] #[gdextest::test] fn test_NUMBER() {}");
    let rebuild = timing::median(5, || edit().and_then(|()| timing::time(&mut cargo, 0)))?;
    let target = Target::Derived(rebuild + three_boots, "Cargo's rebuild and 3 boots".into());
    bench.row("One Rust test edited", project.time_after(bench, 5, edit)?, target);
    let watch = timing::save_to_verdict(&mut project.gdextest(bench, ""), edit)?;
    bench.row("The same with `--watch`", watch, Target::None);

    if crate::test::can_cover_rust(bench.tools) {
        bench.row("Nothing changed, `--coverage`", project.time(bench, FEW, "--coverage")?, Target::None);
    } else {
        eprintln!("xtask: not run without rustc's LLVM tools: Rust coverage");
    }
    Ok(())
}
