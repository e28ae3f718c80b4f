//! `report` and `aggregate`: merge result files.

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use crate::cli::choices::choice;
use crate::host::disk::real_path;
use crate::model::exit::{Exit, NothingSelected};
use crate::model::paths::HTML_REPORT;
use crate::model::results::{RunRecord, Status};
use crate::model::settings::Color;
use crate::model::status;
use crate::report::files::{self, Kind};
use crate::report::pretty::Pretty;
use crate::report::stdout::Stdout;
use crate::report::{Report, html, json, junit, merge};

#[derive(clap::Args, Debug)]
pub struct MergeArgs {
    /// JSON or JUnit files, or quoted globs
    #[arg(required = true)]
    paths: Vec<String>,
    /// Write the merged JSON here in place of stdout
    #[arg(long, value_name = "PATH")]
    json: Option<Utf8PathBuf>,
    /// Also write JUnit XML
    #[arg(long, value_name = "PATH")]
    junit: Option<Utf8PathBuf>,
    /// Also write the HTML report
    #[arg(long, value_name = "PATH", num_args = 0..=1, default_missing_value = HTML_REPORT)]
    html_report: Option<Utf8PathBuf>,
    /// First print the results as a run shows them
    #[arg(long)]
    console: bool,
    /// When to colour that report
    #[arg(long, value_name = "WHEN", default_value = "auto", value_parser = choice::<Color>())]
    color: Color,
}

pub fn merge(args: &MergeArgs) -> Result<Exit> {
    let outputs = [(&args.json, Kind::Json), (&args.junit, Kind::Junit), (&args.html_report, Kind::Html)];
    let record = read(&args.paths, &outputs)?;
    let report = Report::of(&record);
    let mut stdout = Stdout::new(args.color);
    if args.console {
        stdout.write(|out| Pretty::replay(&report, out));
    }
    match &args.json {
        Some(path) => files::write(path, |out| json::write(&report, out))?,
        None => stdout.write(|out| json::write(&report, out)),
    }
    if let Some(path) = &args.junit {
        files::write(path, |out| junit::write(&report, out))?;
    }
    if let Some(path) = &args.html_report {
        html::write_merged(path, &report)?;
    }
    stdout.finish().map(|()| verdict(&report))
}

#[derive(clap::Args, Debug)]
pub struct AggregateArgs {
    /// JUnit or JSON files, or quoted globs
    #[arg(required = true)]
    paths: Vec<String>,
    /// Write the merged JUnit XML here in place of stdout
    #[arg(long, short, value_name = "FILE")]
    output: Option<Utf8PathBuf>,
}

pub fn aggregate(args: &AggregateArgs) -> Result<Exit> {
    let record = read(&args.paths, &[(&args.output, Kind::Junit)])?;
    let report = Report::of(&record);
    let mut stdout = Stdout::new(Color::Auto);
    match &args.output {
        Some(path) => files::write(path, |out| junit::write(&report, out))?,
        None => stdout.write(|out| junit::write(&report, out)),
    }
    stdout.finish().map(|()| verdict(&report))
}

/// Clears the outputs first, so that a merge that fails leaves no older one behind.
fn read(patterns: &[String], outputs: &[(&Option<Utf8PathBuf>, Kind)]) -> Result<RunRecord> {
    let expanded: Vec<_> = patterns.iter().map(|pattern| expand(pattern)).collect();
    let inputs: Vec<_> = expanded.iter().flatten().flatten().filter_map(|path| real_path(path).ok()).collect();
    for output in outputs.iter().filter_map(|(path, _)| path.as_ref()) {
        let is_input = real_path(output).is_ok_and(|real| inputs.contains(&real));
        ensure!(!is_input, "{output} is both an input and an output; write the merged results to another file");
    }
    files::make_room_for_all(outputs.iter().copied())?;
    let record = merge::merge(&expanded.into_iter().collect::<Result<Vec<_>>>()?.concat())?;
    // A report without any test that ran would look green.
    let has_run = Report::of(&record).results().any(|result| result.status != Status::Skipped);
    ensure!(has_run, NothingSelected("the files hold no results of a test that ran".into()));
    Ok(record)
}

fn expand(pattern: &str) -> Result<Vec<Utf8PathBuf>> {
    if Utf8Path::new(pattern).exists() {
        return Ok(vec![pattern.into()]);
    }
    let matches = glob::glob(pattern).with_context(|| format!("{pattern} is neither a file nor a glob"))?;
    let paths = matches.map(|path| Ok(Utf8PathBuf::try_from(path?)?)).collect::<Result<Vec<_>>>()?;
    ensure!(!paths.is_empty(), "no file matches {pattern}");
    Ok(paths)
}

fn verdict(report: &Report) -> Exit {
    if report.is_green() {
        return Exit::Green;
    }
    let counts = report.counts();
    status::note(format_args!("{} of {} results failed", counts.red(), counts.total()));
    Exit::Red
}
