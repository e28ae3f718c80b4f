//! `migrate`: writes gdextest copies of GUT or gdUnit4 suites.

use anyhow::Result;
use camino::Utf8PathBuf;

use crate::cli::choices::choice;
use crate::host::project::Project;
use crate::languages::gdscript::migrate::{self, Framework};

#[derive(clap::Args, Debug)]
pub struct MigrateArgs {
    #[arg(value_parser = choice::<Framework>())]
    framework: Framework,
    /// Scripts or folders [default: the project]
    inputs: Vec<String>,
    /// Where the copies and the report go [default: .gdtest_rewrite/<framework>]
    #[arg(long, value_name = "DIR")]
    out: Option<Utf8PathBuf>,
    /// Also replace copies that were edited since the last migration
    #[arg(long)]
    force: bool,
}

pub fn run(project: &Project, args: &MigrateArgs) -> Result<()> {
    let dir = project.require_godot_dir()?;
    let out = match &args.out {
        Some(out) => camino::absolute_utf8(out)?,
        None => dir.join(".gdtest_rewrite").join(args.framework.name()),
    };
    let copies = migrate::convert(project, args.framework, &args.inputs)?;
    let output = migrate::Output { framework: args.framework, project_dir: dir, out: &out, copies: &copies };
    if !args.force {
        output.check_no_edits_are_lost()?;
    }
    output.write()
}
