//! `gdextest archive`.

use anyhow::Result;
use camino::Utf8PathBuf;

use super::LANGUAGES;
use crate::cli::flags::BuildFlags;
use crate::host::project::Project;
use crate::model::status;
use crate::pipeline::archive;

#[derive(clap::Args, Debug)]
pub struct ArchiveArgs {
    /// The file to write
    #[arg(short, long, value_name = "PATH", default_value = "gdextest-tests.tar.gz")]
    output: Utf8PathBuf,
    #[command(flatten)]
    build: BuildFlags,
}

pub fn run(project: &Project, args: ArchiveArgs) -> Result<()> {
    archive::pack(LANGUAGES, project, &args.build.options(), &args.output)?;
    status::note(format_args!("wrote {0}; run it with `gdextest test --archive {0}`", args.output));
    Ok(())
}
