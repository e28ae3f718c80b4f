//! `gdextest test` and `gdextest list`: the pipeline from the config to the verdict.

mod hosts;
mod rerun;
mod selection;

use anyhow::{Result, ensure};

pub use self::hosts::Builds;
use self::selection::Candidates;
use crate::changed::Impact;
use crate::cli::TestArgs;
use crate::config::TestConfig;
use crate::coverage::Coverage;
use crate::engine::Engine;
use crate::exit::Exit;
use crate::host::Host;
use crate::mutate::{Baseline, Mutation};
use crate::project::{Project, ProjectArgs};
use crate::report::{self, ReportArgs, Reporters};
use crate::results::{RunRecord, TestResult};
use crate::run::{self, Context, Debugger, History, Plan, Pool, Scratch, interrupt};
use crate::stage::Overlay;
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
    let candidates = Candidates::discover(&project, args, &history)?;
    let builds = Builds::make(&project, args, &candidates, candidates.needs_engine(), packed)?;
    if !builds.has_tests() && !candidates.needs_engine() {
        return Ok(candidates.explain_empty_selection(&project, &[]));
    }
    let outcome =
        run_tests(&project, args, &candidates, &builds, coverage, history, rerun::command(project_args, args));
    if let Some(tests) = builds.cpp.tests.as_ref().filter(|_| args.keep_fixture && !matches!(outcome, Ok(Exit::Green)))
    {
        status::note(format_args!("fixture kept for debugging at {}", fixture::keep(&project, tests)?));
    }
    if interrupt::requested() { Ok(Exit::Interrupted) } else { outcome }
}

fn run_tests(
    project: &Project,
    args: &TestArgs,
    candidates: &Candidates,
    builds: &Builds,
    mut coverage: Option<Coverage>,
    history: History,
    rerun: Vec<String>,
) -> Result<Exit> {
    let mut engine = builds.engine(project, args)?;
    let scratch = Scratch::create()?;
    let (hosts, mutation) = stage_hosts(project, &mut engine, args, candidates, builds, &mut coverage, &scratch)?;
    let script_host = hosts.len() - usize::from(candidates.needs_engine());
    let report_args =
        ReportArgs { no_capture: args.report.no_capture || candidates.is_single_test(), ..args.report.clone() };
    let mut reporters = Reporters::new(project, &report_args, rerun)?;
    interrupt::listen();
    let (context, notices) = Context::new(project, &engine, &scratch, reporters.wants_output())?;
    let pool = Pool::new(&context, notices, &hosts);
    let native = pool.list(|event| reporters.event(event))?;
    let impact = Impact::of(&args.selection.changed, project, &native, &builds.cpp, &builds.rust)?;
    let Some(selection) = candidates.select(&native, script_host, impact.as_ref()) else {
        return Ok(candidates.explain_empty_selection(project, &native));
    };

    let plan = Plan {
        tests: selection.tests,
        suites: selection.suites,
        selector: &candidates.selector,
        repeat: args.run.repeat.unwrap_or(1) as usize,
        keeps_order: args.selection.shuffle.is_some() || project.config.test.jobs == Some(1),
    };
    let (record, outcome) = match args.build.debug {
        // Listing needed an engine of its own, since the debugger has to know the test before it starts one.
        Some(kind) => {
            let debugger = Debugger::find(kind)?.aimed_at(&plan.tests)?;
            let (mut context, notices) = Context::new(project, &engine, &scratch, false)?;
            context.debug_with(debugger);
            reporters.hide_progress();
            run::execute(&Pool::new(&context, notices, &hosts), &plan, &history, &mut reporters)
        }
        None => run::execute(&pool, &plan, &history, &mut reporters),
    };
    let mut record = RunRecord { shard: candidates.shard(), ..record };
    let is_red = record.results.iter().any(TestResult::is_red) || record.not_run > 0;
    let is_complete = outcome.is_ok() && !record.interrupted;
    let is_unaffected = impact.is_some() && plan.tests.iter().all(|(_, test)| test.skip.is_some());
    if !is_red && is_complete && !is_unaffected && !candidates.is_satisfied(&native, &plan, &record.results) {
        return Ok(candidates.explain_empty_selection(project, &native));
    }
    let coverage = coverage.filter(|_| is_complete);
    if let Some(coverage) = &coverage {
        let cpp = coverage.native(&builds.cpp.counted_objects, &native)?;
        record.coverage = coverage.conclude([cpp, coverage.rust(&builds.rust.counted, &scratch)?].concat())?;
    }
    if outcome.is_ok() || !record.results.is_empty() {
        reporters.finish(&record)?;
    }
    if let Err(error) = history.record(project, &record.results) {
        status::warning(format_args!("cannot record this run for --failed: {error:#}"));
    }
    outcome?;
    if let Some(mutation) = mutation {
        return mutation.run(&Baseline {
            project,
            engine: &engine,
            scratch: &scratch,
            plan: &plan,
            record: &record,
            stage: &|overlay| builds.stage_scripts(project, &engine, args, candidates, &scratch, overlay),
        });
    }
    let has_enough_coverage = coverage.is_none_or(|coverage| coverage.report(&record.coverage));
    Ok(if is_red || !has_enough_coverage { Exit::Red } else { Exit::Green })
}

/// The native hosts, then that of the scripts if they need one, with the counters that the analyses ask for.
fn stage_hosts(
    project: &Project,
    engine: &mut Engine,
    args: &TestArgs,
    candidates: &Candidates,
    builds: &Builds,
    coverage: &mut Option<Coverage>,
    scratch: &Scratch,
) -> Result<(Vec<Host>, Option<Mutation>)> {
    if let Some(coverage) = coverage {
        builds.uncounted().try_for_each(|code| coverage.cannot_count(code, "as in an archive or on Windows"))?;
        coverage.expect_rust(&builds.rust.counted, engine, scratch)?;
        coverage.expect_native(&builds.cpp.counted_objects, engine, scratch)?;
        if candidates.needs_engine() || builds.rust.has_tests() {
            coverage.name_prebuilt(builds.cpp.extensions.iter().chain(&builds.rust.extensions))?;
        }
    }
    let mut hosts = builds.stage_native(project, engine, args, scratch)?;
    let mut overlay = Overlay::new();
    if let Some(coverage) = coverage {
        coverage.instrument_scripts(&candidates.suites, &mut overlay, scratch)?;
    }
    let mutation =
        args.mutate.as_ref().map(|file| Mutation::prepare(project, file, &mut overlay, scratch)).transpose()?;
    if candidates.needs_engine() {
        let mut host = builds.stage_scripts(project, engine, args, candidates, scratch, overlay)?;
        coverage.iter().for_each(|coverage| coverage.equip(&mut host));
        mutation.iter().for_each(|mutation| mutation.equip(&mut host));
        hosts.push(host);
    }
    if let Some(coverage) = coverage {
        coverage.equip_native(&mut hosts, scratch)?;
    }
    Ok((hosts, mutation))
}

pub fn list(project_args: &ProjectArgs, args: &TestArgs) -> Result<Exit> {
    let (project, packed) = configure(project_args, args)?;
    let candidates = Candidates::discover(&project, args, &History::load(&project))?;
    let builds = Builds::make(&project, args, &candidates, false, packed)?;
    let print = |native: &[_]| {
        let impact = Impact::of(&args.selection.changed, &project, native, &builds.cpp, &builds.rust)?;
        let may_be_empty = candidates.shard().is_some() || impact.is_some();
        let selection = candidates.select(native, 0, impact.as_ref());
        let selection = selection.filter(|_| candidates.unmatched_targets(native).next().is_none());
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
