//! The part of `test` that needs engines: it stages the hosts, runs the selection and gives the verdict.

use std::time::Instant;

use anyhow::Result;

use super::hosts::Builds;
use super::selection::Candidates;
use crate::changed::Impact;
use crate::cli::TestArgs;
use crate::coverage::Coverage;
use crate::engine::Engine;
use crate::exit::Exit;
use crate::host::Host;
use crate::mutate::{Baseline, Mutation};
use crate::project::Project;
use crate::report::{Event, ReportArgs, Reporters, source_digest};
use crate::results::{RunRecord, TestResult};
use crate::run::{self, Context, Debugger, History, Plan, Pool, Scratch, interrupt};
use crate::stage::Overlay;
use crate::{archive, status};

pub struct Execution<'a> {
    pub project: &'a Project,
    pub args: &'a TestArgs,
    pub candidates: &'a Candidates,
    pub builds: &'a Builds,
}

impl Execution<'_> {
    pub fn run(&self, mut coverage: Option<Coverage>, history: History, rerun: Vec<String>) -> Result<Exit> {
        let Execution { project, args, candidates, builds } = *self;
        let mut engine = builds.engine(project, args)?;
        let scratch = Scratch::create()?;
        let (hosts, mutation) = self.stage_hosts(&mut engine, &mut coverage, &scratch)?;
        let script_host = hosts.len() - usize::from(candidates.needs_engine());
        let no_capture = args.report.no_capture || candidates.is_single_test();
        let mut reporters = Reporters::new(project, &ReportArgs { no_capture, ..args.report.clone() }, rerun)?;
        interrupt::listen();
        let (context, notices) = Context::new(project, &engine, &scratch, reporters.wants_output())?;
        let pool = Pool::new(&context, notices, &hosts);
        let native = pool.list(|event| reporters.event(event))?;
        let impact = Impact::of(&args.selection.changed, project, &native, &builds.cpp, &builds.rust)?;
        let Some(selection) = candidates.select(&native, script_host, impact.as_ref()) else {
            return Ok(candidates.explain_empty_selection(project, &native));
        };

        let sources = if selection.shard.is_some() { self.source_digest()? } else { String::new() };
        let plan = Plan {
            tests: selection.tests,
            suites: selection.suites,
            selector: &candidates.selector,
            repeat: args.run.repeat.unwrap_or(1) as usize,
            keeps_order: args.selection.shuffle.is_some() || project.config.test.jobs == Some(1),
        };
        let mut missed_gates = self.missed_gates(&plan, &native)?;
        let (record, outcome) = match args.build.debug {
            // Listing needed an engine of its own, since the debugger has to know the test before it starts one.
            Some(kind) => {
                let (mut context, notices) = Context::new(project, &engine, &scratch, false)?;
                context.debug_with(Debugger::find(kind)?.aimed_at(&plan.tests)?);
                reporters.hide_progress();
                run::execute(&Pool::new(&context, notices, &hosts), &plan, &history, &mut reporters)
            }
            None => run::execute(&pool, &plan, &history, &mut reporters),
        };
        let mut record = RunRecord { shard: selection.shard, sources, ..record };
        let is_complete = outcome.is_ok() && !record.interrupted;
        let is_unaffected = impact.is_some() && plan.tests.iter().all(|(_, test)| test.skip.is_some());
        let must_have_run = is_complete && !record.is_red() && !is_unaffected;
        if must_have_run && !candidates.is_satisfied(&native, &plan, &record.results) {
            return Ok(candidates.explain_unmet_targets(project, &native, &record.results));
        }
        if let Err(error) = history.record(project, &record.results) {
            status::warning(format_args!("cannot record this run for --failed: {error:#}"));
        }
        let coverage = coverage.filter(|_| is_complete);
        if let Some(coverage) = &coverage {
            let cpp = coverage.native(&builds.cpp.counted_objects, &native)?;
            record.coverage = coverage.conclude([cpp, coverage.rust(&builds.rust.counted, &scratch)?].concat())?;
            let shortfall = coverage.shortfall(&record.coverage);
            missed_gates.extend(shortfall.map(|message| TestResult::own_failure("min_coverage", message)));
        }
        if let Err(error) = &outcome
            && !record.results.is_empty()
            && !record.is_red()
        {
            missed_gates.push(TestResult::own_failure("incomplete_run", format!("{error:#}")));
        }
        add_results(missed_gates, &mut record, &mut reporters)?;
        if let Some(mutation) = mutation
            && is_complete
        {
            let stage = &|overlay| builds.stage_scripts(project, &engine, args, candidates, &scratch, overlay);
            let baseline =
                Baseline { project, engine: &engine, scratch: &scratch, plan: &plan, record: &record, stage };
            let started = Instant::now();
            reporters.hide_progress();
            if record.is_red() {
                status::error("no mutant was tried: the tests have to pass first");
            } else {
                match mutation.run(&baseline) {
                    Ok(mutants) if mutants.is_empty() => return Ok(Exit::NothingSelected),
                    Ok(mutants) => add_results(mutants, &mut record, &mut reporters)?,
                    Err(_) if interrupt::requested() => {}
                    Err(error) => return Err(error),
                }
            }
            record.duration += started.elapsed();
        }
        record.interrupted |= interrupt::requested();
        if outcome.is_ok() || !record.results.is_empty() {
            reporters.finish(&record)?;
        }
        outcome?;
        if coverage.is_some() {
            Coverage::print_summary(&record.coverage);
        }
        Ok(if record.is_red() { Exit::Red } else { Exit::Green })
    }

    /// An archive lacks some of its sources, so it carries their digest.
    pub(super) fn source_digest(&self) -> Result<String> {
        match self.args.archive {
            Some(_) => archive::source_digest(self.project),
            None => Ok(source_digest::of(self.project)),
        }
    }

    /// The native hosts, then that of the scripts if they need one, with the counters that the analyses ask for.
    fn stage_hosts(
        &self,
        engine: &mut Engine,
        coverage: &mut Option<Coverage>,
        scratch: &Scratch,
    ) -> Result<(Vec<Host>, Option<Mutation>)> {
        let Execution { project, args, candidates, builds } = *self;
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
}

/// For results that no engine has reported.
fn add_results(results: Vec<TestResult>, record: &mut RunRecord, reporters: &mut Reporters) -> Result<()> {
    reporters.event(&Event::TotalChanged { tests: record.results.len() + record.not_run + results.len() })?;
    for result in results {
        reporters.event(&Event::TestFinished(result.clone()))?;
        record.results.push(result);
    }
    Ok(())
}
