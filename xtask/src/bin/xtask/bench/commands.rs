//! The other commands and the reporters on a small and a large project, and what each way in costs.

use anyhow::Result;
use xshell::cmd;

use super::gdscript::trivial;
use super::timing::{self, FEW, MANY};
use super::workload::Workload;
use super::{Bench, Target};

pub fn all(bench: &mut Bench) -> Result<()> {
    for (size, files) in [("200", 10), ("20,000", 1000)] {
        let project = trivial(bench, files, 20)?;
        timing::time(&mut project.gdextest(bench, "--json run.json --junit run.xml"), 0)?;
        for (runs, command) in [
            (FEW, "list"),
            (FEW, "doctor"),
            (FEW, "report run.json"),
            (FEW, "aggregate run.xml"),
            (FEW, "archive --output tests.tar.gz"),
            (1, "test"),
            (1, "test --reporter tap"),
            (1, "test --reporter json"),
            (1, "test --reporter junit"),
            (1, "test --html-report"),
        ] {
            bench.row(&format!("`{command}`, {size} tests"), project.time(bench, runs, command)?, Target::None);
        }
        let gut = Workload::scripts(bench, "GutTest", "gut_test.gd", files, 20)?;
        bench.row(&format!("`migrate gut`, {size} tests"), gut.time(bench, FEW, "migrate gut")?, Target::None);
    }
    interfaces(bench)?;
    scons(bench)
}

fn scons(bench: &mut Bench) -> Result<()> {
    for (size, extra_sources) in [("1 source", 0), ("200 sources", 199)] {
        let project = Workload::example(bench, "cpp-plain")?;
        project.write("SConstruct", &project.repeat("SConstruct", 0..1)?)?;
        for number in 0..extra_sources {
            project.write(&format!("src/part_{number}.c"), &format!("int part_{number};\n"))?;
        }
        let diff = timing::median(FEW, || timing::time(&mut project.gdextest(bench, "scaffold"), 2))?;
        bench.row(&format!("`scaffold`, {size}"), diff, Target::None);
        timing::time(&mut project.gdextest(bench, "scaffold --apply"), 0)?;
        bench.row(&format!("`test` in a wired project, {size}"), project.time(bench, FEW, "")?, Target::None);
        let mut scons =
            project.inside(bench.tools.shell.cmd("scons").arg("gdextest").env("GDEXTEST_BIN", &bench.binary));
        let seconds = timing::median(FEW, || timing::time(&mut scons, 0))?;
        bench.row(&format!("`scons gdextest`, {size}"), seconds, Target::None);
    }
    Ok(())
}

fn interfaces(bench: &mut Bench) -> Result<()> {
    let shell = &bench.tools.shell;
    let project = trivial(bench, 10, 20)?;
    let direct = project.time(bench, MANY, "list")?;
    let mut launcher = project.inside(shell.cmd(shell.current_dir().join("gdextest")).arg("list"));
    let launched = timing::median(MANY, || timing::time(&mut launcher, 0))?;
    bench.row("`list` through the launcher", launched, Target::Derived(direct + 0.02, "20 ms more".into()));

    for command in ["list", "test"] {
        let xtask = cmd!(shell, "cargo xtask gdextest {command} --project-root").arg(&project.root);
        let mut xtask = crate::tools::without_package_variables(xtask).into();
        let seconds = timing::median(MANY, || timing::time(&mut xtask, 0))?;
        bench.row(&format!("`{command}` through `cargo xtask`, 200 tests"), seconds, Target::None);
    }
    Ok(())
}
