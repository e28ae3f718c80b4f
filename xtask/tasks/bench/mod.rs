//! `cargo xtask bench`: times the release binary on generated projects, against the speed targets.

mod commands;
mod editor;
mod game;
mod gdscript;
mod native;
mod timing;
mod windowed;
mod workload;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use xshell::cmd;

use self::workload::Workload;
use crate::tools::Tools;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Group {
    Game,
    Gdunit4,
    Gdscript,
    Features,
    Windowed,
    Editor,
    Large,
    Cpp,
    GodotCpp,
    Rust,
    Commands,
}

pub fn run(tools: &Tools, groups: &[Group]) -> Result<()> {
    crate::test::prepare(tools)?;
    tools.cargo("build", &["--release", "--bin", "gdextest"]).run()?;
    let checkout = tools.shell.current_dir();
    let mut bench = Bench { tools, binary: checkout.join("target/release/gdextest"), boot: 0.0, misses: 0 };
    println!("| Case | Seconds | Boots | Target | |\n|---|---|---|---|---|");
    // In this order, since the last group ends the table with one of its own.
    let all: &[Group] = clap::ValueEnum::value_variants();
    for group in all.iter().filter(|group| groups.is_empty() || groups.contains(group)) {
        // Measured again for each group, because a shared machine's speed drifts.
        bench.boot = bench.engine_boot(&Workload::godot_project(&bench)?, &[], timing::MANY)?;
        bench.row("One boot", bench.boot, Target::None);
        match group {
            Group::Game => game::runs(&mut bench)?,
            Group::Gdunit4 => game::beside_gdunit4(&mut bench)?,
            Group::Gdscript => gdscript::runs(&mut bench)?,
            Group::Features => gdscript::features(&mut bench)?,
            Group::Windowed if !tools.can_open_windows() => eprintln!("xtask: not run without Xvfb: windowed"),
            Group::Windowed => windowed::runs(&mut bench)?,
            Group::Editor => editor::runs(&mut bench)?,
            Group::Large => gdscript::large_project(&mut bench)?,
            Group::Cpp => native::plain_cpp(&mut bench)?,
            Group::GodotCpp if tools.godot_cpp().is_none() => eprintln!("xtask: not run without GODOT_CPP: godot-cpp"),
            Group::GodotCpp => native::godot_cpp(&mut bench)?,
            Group::Rust => native::rust(&mut bench)?,
            Group::Commands => commands::all(&mut bench)?,
        }
    }
    ensure!(bench.misses == 0, "{} targets were missed", bench.misses);
    Ok(())
}

pub struct Bench<'a> {
    tools: &'a Tools,
    binary: PathBuf,
    /// Seconds for `godot --headless -s quit.gd` on an empty project.
    boot: f64,
    misses: usize,
}

pub enum Target {
    None,
    Boots(f64),
    Seconds(f64),
    /// Seconds that follow from another measurement, and how.
    Derived(f64, String),
}

impl Bench<'_> {
    fn row(&mut self, case: &str, seconds: f64, target: Target) {
        let (limit, text) = match target {
            Target::None => (None, String::new()),
            Target::Boots(boots) => (Some(boots * self.boot), format!("{boots} boots")),
            Target::Seconds(limit) => (Some(limit), format!("{limit} s")),
            Target::Derived(limit, how) => (Some(limit), format!("{how}: {limit:.2} s")),
        };
        let verdict = limit.map_or("", |limit| self.verdict(seconds <= limit));
        println!("| {case} | {seconds:.3} | {:.1} | {text} | {verdict} |", seconds / self.boot);
    }

    fn verdict(&mut self, is_met: bool) -> &'static str {
        self.misses += usize::from(!is_met);
        if is_met { "met" } else { "missed" }
    }

    /// `flags` choose the editor; without any the engine runs a script that quits.
    fn engine_boot(&self, project: &Workload, flags: &[&str], runs: usize) -> Result<f64> {
        let shell = &self.tools.shell;
        let quit = shell.current_dir().join("testdata/bench/quit.gd");
        let godot = shell.var("GODOT")?;
        let mut command = cmd!(shell, "{godot} --headless {flags...}");
        if flags.is_empty() {
            command = command.arg("-s").arg(quit);
        }
        let mut command = project.engine(command);
        timing::median(runs, || timing::time(&mut command, 0))
    }
}
