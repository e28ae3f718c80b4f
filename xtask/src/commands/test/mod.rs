//! `gdextest test` and `gdextest list`: the pipeline from the config to the verdict.

mod execution;
mod gates;
mod hosts;
mod rerun;
mod selection;

use anyhow::{Result, ensure};

use self::execution::Execution;
pub use self::hosts::Builds;
use self::selection::Candidates;
use crate::changed::Impact;
use crate::cli::TestArgs;
use crate::config::TestConfig;
use crate::coverage::Coverage;
use crate::exit::Exit;
use crate::project::{Project, ProjectArgs};
use crate::report::{self, Reporters};
use crate::run::{Context, Debugger, History, Pool, Scratch, interrupt};
use crate::{archive, fixture, status, watch};

pub fn run(project_args: &ProjectArgs, args: &TestArgs) -> Result<Exit> {
    if args.selection.list {
        return list(project_args, args);
    }
    Reporters::clear_stale(&args.report)?;
    if args.watch && watch::round_changes().is_none() {
        return watch::run(&Project::find(project_args)?, &args.report);
    }
    let (project, packed) = configure(project_args, args)?;
    let coverage = Coverage::begin(&project, &args.coverage)?;
    let history = History::load(&project);
    let candidates = Candidates::discover(&project, args, &history, packed.as_ref())?;
    let builds = Builds::make(&project, args, &candidates, candidates.needs_engine(), packed)?;
    let execution = Execution { project: &project, args, candidates: &candidates, builds: &builds };
    let rerun = rerun::command(project_args, args);
    if !builds.has_tests() && !candidates.needs_engine() {
        return execution.run_without_engine(rerun);
    }
    let outcome = execution.run(coverage, history, rerun);
    if let Some(tests) = builds.cpp.tests.as_ref().filter(|_| args.keep_fixture && !matches!(outcome, Ok(Exit::Green)))
    {
        status::note(format_args!("fixture kept for debugging at {}", fixture::keep(&project, tests)?));
    }
    if interrupt::requested() { Ok(Exit::Interrupted) } else { outcome }
}

pub fn list(project_args: &ProjectArgs, args: &TestArgs) -> Result<Exit> {
    let (project, packed) = configure(project_args, args)?;
    let candidates = Candidates::discover(&project, args, &History::load(&project), packed.as_ref())?;
    let builds = Builds::make(&project, args, &candidates, false, packed)?;
    let print = |native: &[_]| {
        let impact = Impact::of(&args.selection.changed, &project, native, &builds.cpp, &builds.rust)?;
        let left_out = candidates.left_out(native);
        left_out.iter().for_each(|sighting| status::warning(format_args!("left out: {sighting}")));
        let may_be_empty = candidates.is_divided() || impact.is_some() || !left_out.is_empty();
        let selection = candidates.select(native, 0, impact.as_ref());
        let selection =
            selection.filter(|_| !left_out.is_empty() || candidates.unmatched_targets(native).next().is_none());
        let Some(selection) = selection.filter(|selection| !selection.tests.is_empty() || may_be_empty) else {
            return Ok(candidates.explain_empty_selection(&project, native));
        };
        let tests: Vec<_> = selection.tests.iter().map(|(_, test)| *test).collect();
        report::print_list(&project, &args.report, &tests, args.selection.list).map(|()| Exit::Green)
    };
    if !builds.has_tests() {
        return print(&[]);
    }
    let engine = builds.engine(&project, args)?;
    let scratch = Scratch::create()?;
    let hosts = builds.stage_native(&project, &engine, args, &scratch)?;
    let (context, notices) = Context::new(&project, &engine, &scratch, false)?;
    print(&Pool::new(&context, notices, &hosts).list(|_| Ok(()))?)
}

/// With `--archive` the project is the packed one, and its builds come with it.
fn configure(project_args: &ProjectArgs, args: &TestArgs) -> Result<(Project, Option<Builds>)> {
    let (mut project, packed) = match &args.archive {
        Some(path) => archive::unpack(project_args, path)?,
        None => (Project::find(project_args)?, None),
    };
    args.override_config(&mut project.config.test);
    if args.build.debug.is_some() {
        Debugger::adapt(&mut project.config.test);
    }
    let TestConfig { timeout, timeout_warn, isolate_timeout_sec, .. } = project.config.test;
    let limit = timeout.unwrap_or(isolate_timeout_sec.saturating_mul(1000));
    ensure!(timeout_warn < Some(limit), "--timeout-warn must be less than the timeout, which is {limit} ms");
    Ok((project, packed))
}
