//! Runs what was built on several engines in turn, and reports all results together.

use std::time::Instant;

use anyhow::Result;

use super::builds::Builds;
use super::conclusion::{Ran, add_results, incomplete_run};
use super::history;
use super::run::{Run, keep_fixture_if_failed, open_reporters};
use crate::host::engine::{self, several};
use crate::host::interrupt;
use crate::host::language::Staging;
use crate::model::exit::Exit;
use crate::model::results::RunRecord;
use crate::model::select::Candidates;
use crate::model::status;
use crate::report::Reporters;
use crate::runner::{Context, Pool};

pub fn run_on_each(staging: &Staging, candidates: &Candidates, builds: &mut Builds) -> Result<Exit> {
    let (project, started) = (staging.project, Instant::now());
    let requests = several::requests(project);
    // A misspelt engine must not wait for the others' tests.
    for request in &requests {
        engine::find_or_install(&several::only(project, request))?;
    }
    let mut reporters = open_reporters(staging, candidates)?;
    let mut all = Ran { record: RunRecord::default(), outcome: Ok(()) };
    for (index, request) in requests.iter().enumerate() {
        let mut project = several::only(project, request);
        let config = &mut project.config.test;
        if index > 0 {
            // The others have to match what the first has stored.
            (config.seed, config.update_snapshots) = (config.seed.or(Some(all.record.seed)), false);
        }
        let offset = started.elapsed();
        reporters.begin_engine(request, all.record.results.len());
        let ran = run_on_one(&Staging { project: &project, ..*staging }, candidates, builds, &mut reporters);
        let Ran { mut record, outcome } =
            ran.unwrap_or_else(|error| Ran { record: RunRecord::default(), outcome: Err(error) });
        let is_empty_everywhere = |error: &anyhow::Error| Exit::of(error) == Exit::NothingSelected && index == 0;
        match outcome {
            Err(error) if is_empty_everywhere(&error) => return Err(error),
            Err(_) if interrupt::requested() => record.interrupted = true,
            Err(error) => {
                add_results(vec![incomplete_run(&error)], &mut record, &mut reporters)?;
                // Whatever its kind, it is an error of the set-up now that other engines have had tests to run.
                all.outcome = all.outcome.and(Err(anyhow::anyhow!("on the engine {request}: {error:#}")));
            }
            Ok(()) => {}
        }
        all.record.append_engine(request, offset, record);
        if all.record.interrupted || all.record.is_red() && project.config.test.fail_fast {
            break;
        }
    }
    all.record.duration = started.elapsed();
    // A test that failed on one engine is still a failed one after it has passed on the next.
    history::record(project, history::load(project), &all.record.results);
    reporters.begin_engine("", 0);
    keep_fixture_if_failed(staging, builds, all.conclude(staging, reporters))
}

fn run_on_one(
    staging: &Staging,
    candidates: &Candidates,
    builds: &mut Builds,
    reporters: &mut Reporters,
) -> Result<Ran> {
    let Staging { project, scratch, .. } = *staging;
    let (engine, hosts) = &builds.stage(staging)?;
    status::note(format_args!("running on Godot {} ({})", engine.version, engine.path));
    interrupt::listen();
    let (context, notices) = Context::new(project, &project.config.test, engine, scratch, reporters.wants_output())?;
    Run { staging, engine, hosts, candidates, builds }.run_selection(&Pool::new(&context, notices, hosts), reporters)
}
