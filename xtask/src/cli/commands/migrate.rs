//! `migrate`: writes gdextest copies of GUT or gdUnit4 suites.

use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use crate::cli::choices::choice;
use crate::host::godot::res_path;
use crate::host::project::Project;
use crate::languages::gdscript::migrate::{self, Framework};
use crate::model::results::TestResult;
use crate::model::status;
use crate::report::merge::merge;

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
    output.write()?;
    let compared = migrate::runnable_originals(project, args.framework, &copies)
        .and_then(|files| compare(project, &files.context("the originals cannot run without their addon")?, &out));
    if let Err(error) = compared {
        status::warning(format_args!("the outcomes of originals and copies were not compared: {error:#}"));
    }
    Ok(())
}

/// Runs `files` of the project and their copies below `out`, and shows each test whose outcome differs.
fn compare(project: &Project, files: &[String], out: &Utf8Path) -> Result<()> {
    let dir = project.require_godot_dir()?;
    let copies_dir = res_path(out, dir).context("the copies are outside the Godot project")?;
    ensure!(!files.is_empty(), "the originals have no tests");
    status::note("running the originals and the copies");
    let (originals, copies) = (results_of(project, "res:/", files)?, results_of(project, &copies_dir, files)?);
    let (differences, same) = migrate::differences(&originals, &copies, &copies_dir);
    status::note(format_args!("{same} test(s) keep their outcome, and {} differ", differences.len()));
    differences.iter().for_each(status::warning);
    Ok(())
}

/// In a process of its own, so that the run's report stays off the console.
fn results_of(project: &Project, folder: &str, files: &[String]) -> Result<Vec<TestResult>> {
    let scratch = tempfile::tempdir()?;
    let json = Utf8PathBuf::try_from(scratch.path().join("results.json"))?;
    let mut run = Command::new(std::env::current_exe()?);
    run.args(["test", "--json", json.as_str(), "--project-root", project.root.as_str()]);
    run.args(["--project-path", project.require_godot_dir()?.as_str()]);
    run.args(files.iter().map(|file| format!("{folder}/{file}")));
    let output = run.stdout(Stdio::null()).stderr(Stdio::piped()).output()?;
    ensure!(json.is_file(), "{}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(merge(&[json])?.results)
}
