//! `gdextest archive`.

use anyhow::{Result, ensure};
use camino::Utf8PathBuf;

use super::test::Builds;
use crate::cli::BuildArgs;
use crate::exit::Exit;
use crate::project::Project;
use crate::{archive, gdscript, status};

#[derive(clap::Args, Debug)]
pub struct ArchiveArgs {
    /// The file to write
    #[arg(short, long, value_name = "PATH", default_value = "gdextest-tests.tar.gz")]
    output: Utf8PathBuf,
    #[command(flatten)]
    build: BuildArgs,
}

pub fn run(project: &Project, args: &ArchiveArgs) -> Result<Exit> {
    // A failed build must not leave an earlier archive to be taken for its own.
    if args.output.exists() {
        ensure!(archive::is_archive(&args.output), "{} exists and is not an archive of gdextest's", args.output);
        std::fs::remove_file(&args.output)?;
    }
    let suites = gdscript::discover(project, &[])?;
    let has_scripts = !suites.is_empty() || !project.config.external.is_empty();
    let builds = Builds::compile(project, &args.build, has_scripts)?;
    if !has_scripts && !builds.has_tests() {
        status::error(format_args!("{} has no tests to pack", project.root));
        return Ok(Exit::NothingSelected);
    }
    archive::pack(project, &suites, &builds, &args.output)?;
    status::note(format_args!("wrote {0}; run it with `gdextest test --archive {0}`", args.output));
    Ok(Exit::Green)
}
