//! Each command and reporter, through each way in, on a small project and on one ten times the usual size.

use std::process::Command;

use anyhow::Result;

use super::gdscript::trivial;
use super::timing::{self, MANY};
use super::workload::Workload;
use super::{Bench, Target};

/// Of 20 tests each. The usual size is 100.
const SUITES: [usize; 2] = [10, 1000];
const SOURCES: [usize; 2] = [1, 200];
const SCRIPT_COMMANDS: [&str; 10] = [
    "list",
    "doctor",
    "report run.json",
    "aggregate run.xml",
    "archive --output tests.tar.gz",
    "test",
    "test --reporter tap",
    "test --reporter json",
    "test --reporter junit",
    "test --html-report",
];

#[derive(Clone, Copy)]
enum Interface {
    Binary,
    Launcher,
    /// The one that `scaffold` writes.
    Xtask,
    /// With its own arguments for the command, if it has any.
    Scons(Option<&'static str>),
}

pub fn all(bench: &mut Bench) -> Result<()> {
    install_for_launcher(bench)?;
    let scripts = both_sizes(bench, SUITES, |suites| trivial(bench, suites, 20))?;
    let list = |interface: Interface| {
        let mut command = interface.command(bench, &scripts[0], "list").expect("only SCons lacks commands");
        timing::median(MANY, || timing::time(&mut command, 0))
    };
    let (direct, launched) = (list(Interface::Binary)?, list(Interface::Launcher)?);
    bench.row("`list` through the launcher", launched, Target::Derived(direct + 0.02, "20 ms more".into()));

    println!("\n| Seconds, small / large | Binary | Launcher | `cargo xtask` | SCons |\n|---|---|---|---|---|");
    println!("| **200 / 20,000 GDScript tests** | | | | |");
    for project in &scripts {
        timing::time(&mut project.gdextest(bench, "--json run.json --junit run.xml"), 0)?;
    }
    SCRIPT_COMMANDS.into_iter().try_for_each(|command| row(bench, &scripts, command, None, 0))?;
    let gut = both_sizes(bench, SUITES, |suites| Workload::scripts(bench, "GutTest", "gut_test.gd", suites, 20))?;
    row(bench, &gut, "migrate gut", None, 0)?;
    native(bench)
}

fn native(bench: &Bench) -> Result<()> {
    println!("| **1 / 200 C sources, built by SCons** | | | | |");
    let projects = both_sizes(bench, SOURCES, |sources| {
        let project = Workload::example(bench, "cpp-plain")?;
        (1..sources)
            .try_for_each(|part| project.write(&format!("src/part_{part}.c"), &format!("int part_{part};\n")))?;
        Ok(project)
    })?;
    projects.iter().try_for_each(|project| project.write("SConstruct", &project.repeat("SConstruct", 0..1)?))?;
    // It exits 2 while there is something to change.
    row(bench, &projects, "scaffold", None, 2)?;
    for project in &projects {
        timing::time(&mut project.gdextest(bench, "scaffold --apply"), 0)?;
    }
    row(bench, &projects, "test", Some("gdextest"), 0)?;
    row(bench, &projects, "build", Some("tests=true"), 0)?;
    ["list", "doctor", "archive --output tests.tar.gz"]
        .into_iter()
        .try_for_each(|it| row(bench, &projects, it, None, 0))
}

/// Each gets an xtask, already compiled.
fn both_sizes(bench: &Bench, sizes: [usize; 2], make: impl Fn(usize) -> Result<Workload>) -> Result<Vec<Workload>> {
    let with_xtask = |size| {
        let project = make(size)?;
        project.write("Cargo.toml", "[workspace]\nresolver = \"2\"\n")?;
        timing::time(&mut project.gdextest(bench, "scaffold --apply"), 0)?;
        timing::time(&mut project.inside(bench.tools.shell.cmd("cargo").arg("build")), 0)?;
        Ok(project)
    };
    sizes.into_iter().map(with_xtask).collect()
}

fn row(bench: &Bench, projects: &[Workload], arguments: &str, scons: Option<&'static str>, code: i32) -> Result<()> {
    let mut cells = Vec::new();
    for interface in [Interface::Binary, Interface::Launcher, Interface::Xtask, Interface::Scons(scons)] {
        let time = |mut command: Command| {
            // Only a native build has caches to warm.
            if scons.is_some() {
                timing::time(&mut command, code)?;
            }
            timing::briefly(|| timing::time(&mut command, code)).map(|seconds| format!("{seconds:.3}"))
        };
        let commands = projects.iter().filter_map(|project| interface.command(bench, project, arguments));
        cells.push(commands.map(time).collect::<Result<Vec<_>>>()?.join(" / "));
    }
    println!("| `{}` | {} |", arguments.split(" --output").next().unwrap_or(arguments), cells.join(" | "));
    Ok(())
}

impl Interface {
    fn command(self, bench: &Bench, project: &Workload, arguments: &str) -> Option<Command> {
        let shell = &bench.tools.shell;
        let with_tool = |program: &str| shell.cmd(program).env("GDEXTEST_BIN", &bench.binary);
        let (start, arguments) = match self {
            Interface::Binary => (shell.cmd(&bench.binary), arguments),
            Interface::Launcher => (shell.cmd(shell.current_dir().join("gdextest")), arguments),
            Interface::Xtask => (with_tool("cargo").args(["xtask", "gdextest"]), arguments),
            Interface::Scons(own) => (with_tool("scons"), own?),
        };
        Some(project.inside(start.args(arguments.split(' '))))
    }
}

/// Saves the launcher from building the same binary again.
fn install_for_launcher(bench: &Bench) -> Result<()> {
    let shell = &bench.tools.shell;
    Ok(shell.copy_file(&bench.binary, shell.create_dir("target/launcher/bin")?)?)
}
