//! The commands. Each that takes more than a few lines has a module.

mod archive;
mod check;
mod clean;
mod completions;
mod doctor;
mod init;
mod install_godot;
mod migrate;
mod report;
mod scaffold;
mod scons;

use anyhow::Result;
use camino::Utf8PathBuf;
use clap::{CommandFactory, Parser, Subcommand};
use serde_json::json;

use super::flags::{BuildFlags, EngineFlags, ProjectFlags, TestFlags};
use crate::host::language::Languages;
use crate::host::project::Project;
use crate::languages::{cpp, gdscript, rust};
use crate::model::exit::Exit;
use crate::model::options::BuildOptions;
use crate::model::settings::json_schema;
use crate::model::status;
use crate::pipeline::{list, test};
use crate::report::stdout::print;

/// Their order is that of the tests in lists and reports.
const LANGUAGES: Languages = &[&cpp::Cpp, &rust::Rust, &gdscript::Gdscript];

/// Builds a Godot project's C++, Rust and GDScript tests and runs them in a real engine.
///
/// Without a command, `test` is meant.
#[derive(Parser, Debug)]
#[command(name = "gdextest", version, propagate_version = true)]
pub struct Cli {
    #[command(flatten)]
    pub project: ProjectFlags,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand, Debug)]
pub enum Command {
    /// Build and run the tests
    Test(TestFlags),
    /// Print the tests that `test` would run
    List(TestFlags),
    /// Check that every script compiles, every scene loads and every extension is sound; needs no tests
    Check(check::CheckArgs),
    /// Build the native tests without running them
    Build(BuildFlags),
    /// Build the tests and pack them, to run elsewhere with `test --archive`
    Archive(archive::ArchiveArgs),
    /// Write a starter config, install the GDScript addon, and optionally a CI workflow
    Init(init::InitArgs),
    /// Add gdextest and a first test to the project's SConstruct or Cargo.toml
    Scaffold(scaffold::ScaffoldArgs),
    /// Check the project and the machine
    Doctor(EngineFlags),
    /// Merge the JSON or JUnit results of several runs, such as shards
    Report(report::MergeArgs),
    /// Merge results as `report` does, but into JUnit XML
    Aggregate(report::AggregateArgs),
    /// Write gdextest copies of GUT or gdUnit4 suites
    Migrate(migrate::MigrateArgs),
    /// Install an engine into the user's cache
    InstallGodot(install_godot::InstallGodotArgs),
    /// Delete what gdextest built
    Clean,
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the JSON schema of the config file
    Schema,
    /// What the SConscript calls
    #[command(hide = true)]
    Scons(scons::SconsArgs),
}

pub fn dispatch(Cli { project: flags, command }: Cli) -> Result<Exit> {
    let place = &flags.options(None, json!({}));
    let project = || Project::find(place);
    let with_engine = |engine| flags.options(Some(engine), json!({}));
    match command {
        Command::Test(test) if !test.selection.list => {
            let (place, options) = test.options(&flags);
            return test::test(LANGUAGES, &place, &options);
        }
        Command::Test(test) | Command::List(test) => {
            let as_flag = test.selection.list;
            let (place, options) = test.options(&flags);
            return list::list(LANGUAGES, &place, &options, as_flag);
        }
        Command::Check(args) => return check::run(&flags, args),
        Command::Scaffold(ref args) => return scaffold::run(&Project::find(&with_engine(&args.engine))?, args),
        Command::Doctor(ref engine) => return doctor::run(&with_engine(engine)),
        Command::Report(args) => return report::merge(&args),
        Command::Aggregate(args) => return report::aggregate(&args),
        // The other commands give no verdict: they do their work or fail.
        Command::Build(args) => build(&project()?, &args.options())?,
        Command::Archive(args) => archive::run(&project()?, args)?,
        Command::Init(args) => init::run(place, &args)?,
        Command::Migrate(args) => migrate::run(&project()?, &args)?,
        Command::InstallGodot(args) => install_godot::run(&flags, &args)?,
        Command::Clean => clean::run(place)?,
        Command::Completions { shell } => completions::run(shell, Cli::command())?,
        Command::Schema => print(format_args!("{:#}\n", json_schema()))?,
        Command::Scons(args) => scons::run(place, &args)?,
    }
    Ok(Exit::Green)
}

/// The first of `STEM.bak`, `STEM.2.bak` and so on that is free, so that no backup replaces another.
fn backup_name(stem: impl std::fmt::Display) -> Utf8PathBuf {
    let numbered = (2..).map(|number| format!("{stem}.{number}.bak"));
    let mut names = std::iter::once(format!("{stem}.bak")).chain(numbered).map(Utf8PathBuf::from);
    names.find(|name| name.symlink_metadata().is_err()).expect("the names never end")
}

fn build(project: &Project, options: &BuildOptions) -> Result<()> {
    for language in LANGUAGES {
        if let Some(library) = language.build(project, options, false)?.test_library() {
            status::note(format_args!("test library -> {}", project.relative(library)));
        }
    }
    Ok(())
}
