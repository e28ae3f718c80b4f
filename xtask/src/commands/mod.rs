//! One module for each command.

pub mod archive;
mod build;
mod clean;
pub mod completions;
pub mod doctor;
pub mod init;
pub mod install_godot;
pub mod migrate;
pub mod report;
pub mod scaffold;
mod schema;
pub mod scons;
mod test;

use std::io::Write;

use anyhow::Result;
use camino::Utf8PathBuf;

use crate::cli::{Cli, Command};
use crate::exit::Exit;
use crate::project::Project;

pub fn dispatch(cli: Cli) -> Result<Exit> {
    let project = || Project::find(&cli.project);
    match &cli.command {
        Command::Test(args) => test::run(&cli.project, args),
        Command::List(args) => test::list(&cli.project, args),
        Command::Build(args) => build::run(&project()?, args),
        Command::Archive(args) => archive::run(&project()?, args),
        Command::Init(args) => init::run(&cli.project, args),
        Command::Scaffold(args) => scaffold::run(&project()?, args),
        Command::Doctor(args) => doctor::run(&cli.project, args),
        Command::Report(args) => report::merge(args),
        Command::Aggregate(args) => report::aggregate(args),
        Command::Migrate(args) => migrate::run(&project()?, args),
        Command::InstallGodot(args) => install_godot::run(&cli.project, args),
        Command::Clean => clean::run(&cli.project),
        Command::Completions(args) => completions::run(args),
        Command::Schema => schema::run(),
        Command::Scons(args) => scons::run(&cli.project, args),
    }
}

/// Writes to stdout. A reader that has seen enough, such as `head`, is no error.
fn print(text: impl std::fmt::Display) -> Result<()> {
    match write!(std::io::stdout(), "{text}") {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// The first of `STEM.bak`, `STEM.2.bak` and so on that is free, so that no backup replaces another.
fn backup_name(stem: impl std::fmt::Display) -> Utf8PathBuf {
    let numbered = (2..).map(|number| format!("{stem}.{number}.bak"));
    let mut names = std::iter::once(format!("{stem}.bak")).chain(numbered).map(Utf8PathBuf::from);
    names.find(|name| name.symlink_metadata().is_err()).expect("the names never end")
}
