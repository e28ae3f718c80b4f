//! One run: find, build, stage, list, select, run, and conclude.

use std::collections::BTreeSet;
use std::time::Instant;

use anyhow::Result;

use super::builds::Builds;
use super::conclusion::{Ran, add_results};
use super::impact::Impact;
use super::{archive, history, mutation, preparation, reports, source_digest};
use crate::host::config::is_ci;
use crate::host::coverage::Coverage;
use crate::host::engine::{Engine, several};
use crate::host::interrupt;
use crate::host::language::{Languages, Staging};
use crate::host::made_library::Made;
use crate::host::project::Project;
use crate::host::scratch::Scratch;
use crate::model::events::Event;
use crate::model::exit::{Exit, Interrupted};
use crate::model::host::{Extension, Host};
use crate::model::options::{ProjectOptions, ReportOptions, TestOptions};
use crate::model::paths::LCOV_FILE;
use crate::model::plan::Plan;
use crate::model::results::{RunRecord, Shard};
use crate::model::select::Candidates;
use crate::model::settings::Deny;
use crate::model::status;
use crate::model::test_case::TestCase;
use crate::report::files::{self, Kind};
use crate::report::{Reporters, messages};
use crate::runner::{self, Context, Debugger, Pool};

/// Finds and builds the tests, and hands them to `then`. `choose` names the suites to stage, and may narrow the
/// selection to some of them.
pub(super) fn build_and_then(
    languages: Languages,
    place: &ProjectOptions,
    options: &TestOptions,
    choose: impl FnOnce(&Project, &mut Candidates) -> BTreeSet<String>,
    then: impl FnOnce(&Staging, &Candidates, &mut Builds) -> Result<Exit>,
) -> Result<Exit> {
    let (project, packed) = preparation::open(place, options)?;
    let project = &project;
    messages::open_stream(&reports::setup(project, &options.report))?;
    let mut coverage = None;
    if options.coverage {
        // The last run's file must not pass for this one's.
        files::make_room(&project.root.join(LCOV_FILE), Kind::Lcov)?;
        coverage = Some(Coverage::new(project, &options.coverage_minimums)?);
    }
    let mut candidates = preparation::find_candidates(languages, project, options, packed.as_ref())?;
    let scripted = candidates.selected_languages();
    let staged = choose(project, &mut candidates);
    let candidates = &candidates;
    let (mut builds, listing) =
        preparation::build(languages, project, options, candidates, packed, !scripted.is_empty())?;
    let running = [listing, scripted].concat();
    if running.is_empty() {
        return conclude_without_engine(project, options, candidates);
    }

    let (scratch, extensions) = (Scratch::create()?, builds.extensions());
    // For `gdextest check` that is a failed item.
    if !options.build.skips_tests {
        warn_of_misnamed_libraries(project, &extensions);
    }
    let staging = &Staging {
        project,
        options,
        scratch: &scratch,
        coverage: coverage.as_ref(),
        all_suites: &candidates.census.suites,
        selected_suites: &Vec::from_iter(candidates.census.suites.iter().filter(|suite| staged.contains(&suite.path))),
        extensions: &extensions,
        running: &running,
        is_for_mutants: false,
    };
    let outcome = then(staging, candidates, &mut builds);
    if interrupt::requested() { Err(Interrupted.into()) } else { outcome }
}

fn warn_of_misnamed_libraries(project: &Project, extensions: &[Extension]) {
    for Extension { manifests, origin, .. } in extensions {
        manifests
            .iter()
            .filter_map(|manifest| Made::by(origin).misnamed_by(manifest, project))
            .for_each(status::warning);
    }
}

pub(super) fn stage_for_one_engine(
    staging: &Staging,
    candidates: &Candidates,
    builds: &mut Builds,
    work: impl FnOnce(&Run) -> Result<Exit>,
) -> Result<Exit> {
    match builds.stage(staging) {
        Ok((engine, hosts)) => {
            if several::requests(staging.project).len() > 1 {
                let version = engine.version;
                status::note(format_args!("this kind of run takes one engine, so it uses the oldest, Godot {version}"));
            }
            work(&Run { staging, candidates, builds, engine: &engine, hosts: &hosts })
        }
        Err(error) => keep_fixture_if_failed(staging, builds, Err(error)),
    }
}

pub(super) fn keep_fixture_if_failed(staging: &Staging, builds: &Builds, outcome: Result<Exit>) -> Result<Exit> {
    if staging.options.keep_fixture && !matches!(outcome, Ok(Exit::Green)) {
        builds.iter().try_for_each(|(_, build)| build.keep_fixture(staging.project))?;
    }
    outcome
}

pub(super) struct Run<'a> {
    pub staging: &'a Staging<'a>,
    pub engine: &'a Engine,
    pub hosts: &'a [Host],
    pub candidates: &'a Candidates,
    pub builds: &'a Builds<'a>,
}

impl Run<'_> {
    /// Runs the tests in new engines, which `then` gets along with the outcome.
    pub fn execute_and_then(&self, then: impl FnOnce(Result<Exit>, &mut Pool) -> Result<Exit>) -> Result<Exit> {
        let Staging { project, options, scratch, selected_suites, .. } = *self.staging;
        let reporters = open_reporters(self.staging, self.candidates)?;
        interrupt::listen();
        let (mut context, notices) =
            Context::new(project, &project.config.test, self.engine, scratch, reporters.wants_output())?;
        if options.watch {
            context.editable_suites = selected_suites.iter().map(|suite| suite.path.as_str()).collect();
        }
        let mut pool = Pool::new(&context, notices, self.hosts);
        then(keep_fixture_if_failed(self.staging, self.builds, self.run_tests(&pool, reporters)), &mut pool)
    }

    /// Runs the tests in the engines of an earlier round.
    pub fn execute(&self, pool: &Pool) -> Result<Exit> {
        let reporters = open_reporters(self.staging, self.candidates)?;
        keep_fixture_if_failed(self.staging, self.builds, self.run_tests(pool, reporters))
    }

    fn run_tests(&self, pool: &Pool, mut reporters: Reporters) -> Result<Exit> {
        let ran = self.run_selection(pool, &mut reporters)?;
        ran.conclude(self.staging, reporters)
    }

    pub fn run_selection(&self, pool: &Pool, reporters: &mut Reporters) -> Result<Ran> {
        let (Staging { project, options, scratch, .. }, candidates) = (*self.staging, self.candidates);
        let (config, hosts) = (&project.config.test, self.hosts);
        let listed = &pool.list(|event| reporters.event(event))?;

        let impact = Impact::of(project, options, self.builds, listed)?;
        let selection = preparation::select(candidates, listed, impact.as_ref());
        let nothing_ran = |results| candidates.explain_empty_selection(&project.root, config, listed, results);
        let selection = selection.ok_or_else(|| nothing_ran(&[]))?;
        let blank = blank_record(project, options, selection.shard)?;
        let keeps_order = options.shuffle.is_some() || config.jobs == Some(1);
        let (tests, suites, selector) = (selection.tests, selection.suites, &candidates.selector);
        let plan = Plan { tests, suites, selector, repeat: options.repeat, keeps_order };

        let history = history::load(project);
        let (record, outcome) = match options.build.debug {
            // Listing needed an engine of its own, since the debugger has to know the test before it starts one.
            Some(kind) => {
                let (mut context, notices) = Context::new(project, config, self.engine, scratch, false)?;
                context.debug_with(Debugger::find(kind, project, options, &plan.tests, hosts)?);
                reporters.hide_progress();
                runner::execute(&Pool::new(&context, notices, hosts), &plan, &history, &mut |event| {
                    reporters.event(event)
                })
            }
            None => runner::execute(pool, &plan, &history, &mut |event| reporters.event(event)),
        };
        let record = RunRecord { shard: blank.shard, sources: blank.sources, ..record };

        let is_unaffected = impact.is_some() && plan.tests.iter().all(|test| test.skip.is_some());
        let must_have_run = outcome.is_ok() && !record.interrupted && !record.is_red() && !is_unaffected;
        if must_have_run && !candidates.is_satisfied(listed, &plan.tests, &record.results) {
            return Err(nothing_ran(&record.results).into());
        }
        history::record(project, history, &record.results);
        self.complete(&plan, listed, record, outcome, reporters)
    }

    /// Adds the results that no engine has reported, and reads the coverage counters.
    fn complete(
        &self,
        plan: &Plan,
        listed: &[&TestCase],
        mut record: RunRecord,
        outcome: Result<()>,
        reporters: &mut Reporters,
    ) -> Result<Ran> {
        let is_strict = is_ci() || self.staging.project.config.test.deny.contains(&Deny::Skipped);
        add_results(self.candidates.missed_gates(listed, &plan.suites, is_strict), &mut record, reporters)?;
        if outcome.is_ok() && !record.interrupted {
            if let Some(coverage) = self.staging.coverage {
                let counted = self.builds.iter().map(|(_, build)| build.coverage(coverage, listed));
                record.coverage = counted.collect::<Result<Vec<_>>>()?.concat();
            }
            self.try_mutants(plan, &mut record, reporters)?;
        }
        Ok(Ran { record, outcome })
    }

    fn try_mutants(&self, plan: &Plan, record: &mut RunRecord, reporters: &mut Reporters) -> Result<()> {
        let Some(mutants) = self.builds.iter().find_map(|(_, build)| build.mutation().transpose()) else {
            return Ok(());
        };
        reporters.hide_progress();
        if record.is_red() {
            status::error("no mutant was tried: the tests have to pass first");
            return Ok(());
        }
        let started = Instant::now();
        let baseline =
            mutation::Baseline { staging: self.staging, builds: self.builds, engine: self.engine, plan, record };
        match mutation::run(&mutants?, &baseline) {
            Err(_) if interrupt::requested() => {}
            results => add_results(results?, record, reporters)?,
        }
        record.duration += started.elapsed();
        Ok(())
    }
}

pub(super) fn open_reporters(staging: &Staging, candidates: &Candidates) -> Result<Reporters> {
    let options = &staging.options.report;
    let no_capture = options.no_capture || candidates.is_single_test();
    reports::open(staging.project, &ReportOptions { no_capture, ..options.clone() })
}

/// With nothing to start an engine for, only tests that were left out can make a report.
fn conclude_without_engine(project: &Project, options: &TestOptions, candidates: &Candidates) -> Result<Exit> {
    let left_out = candidates.missed_gates(&[], &[], false);
    if left_out.is_empty() {
        return Err(candidates.explain_empty_selection(&project.root, &project.config.test, &[], &[]).into());
    }
    let shard = preparation::select(candidates, &[], None).and_then(|selection| selection.shard);
    let mut record = blank_record(project, options, shard)?;
    let mut reporters = reports::open(project, &options.report)?;
    reporters.event(&Event::RunStarted { tests: 0 })?;
    add_results(left_out, &mut record, &mut reporters)?;
    reporters.finish(&record).map(|()| Exit::Red)
}

/// A shard names its sources, so that `report` can refuse a mix. An archive lacks some, and carries their digest.
fn blank_record(project: &Project, options: &TestOptions, shard: Option<Shard>) -> Result<RunRecord> {
    let sources = match (&shard, &options.archive) {
        (None, _) => String::new(),
        (Some(_), Some(_)) => archive::source_digest(project)?,
        (Some(_), None) => source_digest::of(project),
    };
    Ok(RunRecord { shard, sources, ..RunRecord::default() })
}
