//! The process that runs the rounds. It keeps its paused engines for the next round, for as long as only suites change.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;
use camino::Utf8PathBuf;

use super::booted::Booted;
use super::rounds::{Answer, Request};
use crate::host::disk::write_atomically;
use crate::host::language::Languages;
use crate::host::project::Project;
use crate::model::exit::{Exit, Interrupted};
use crate::model::options::{ProjectOptions, TestOptions};
use crate::model::paths::file_of;
use crate::model::select::{Candidates, Edited};
use crate::model::suite::Suite;
use crate::pipeline::history;
use crate::pipeline::run::{self, Run};
use crate::report::{Reporters, messages};
use crate::runner::Pool;

pub fn serve(
    languages: Languages,
    place: &ProjectOptions,
    options: &TestOptions,
    answers: Utf8PathBuf,
) -> Result<Exit> {
    let keeper = Keeper { languages, place, options };
    keeper.prepare(&next_request()?, None, |first| {
        // Before any engine starts, so that no change can slip in between.
        let mut booted = Booted::from(first)?;
        first.execute_and_then(|outcome, pool| {
            let is_sound = !outcome.as_ref().is_err_and(|error| Exit::of(error) != Exit::NothingSelected);
            // Counters belong to one run.
            if !is_sound || options.coverage || !pool.is_worth_keeping() {
                return outcome;
            }
            let mut answer = Answer::Ended(Exit::announce(outcome) as i32);
            loop {
                pool.end_round();
                write_atomically(&answers, serde_json::to_vec(&answer)?)?;
                answer = keeper.rerun(&next_request()?, &mut booted, pool)?;
            }
        })
    })
}

/// Fails when the watcher has gone.
fn next_request() -> Result<Request> {
    let line = std::io::stdin().lines().next().ok_or(Interrupted)??;
    Ok(serde_json::from_str(&line)?)
}

struct Keeper<'a> {
    languages: Languages<'a>,
    place: &'a ProjectOptions,
    options: &'a TestOptions,
}

impl Keeper<'_> {
    fn rerun(&self, request: &Request, booted: &mut Booted, pool: &mut Pool) -> Result<Answer> {
        let Some(edited) = booted.edited_suites().filter(|edited| pool.can_take_edits(edited)) else {
            return Ok(Answer::Declined);
        };
        messages::forget();
        let mut is_declined = false;
        let staged = booted.suites();
        let outcome = self.prepare(request, Some((&staged, &edited)), |run| {
            is_declined = !booted.take_edits(run, &edited)?;
            if is_declined {
                return Ok(Exit::Error);
            }
            pool.begin_round(&edited);
            run.execute(pool)
        });
        Ok(if is_declined { Answer::Declined } else { Answer::Ended(Exit::announce(outcome) as i32) })
    }

    /// `kept` holds the suites of the engines that are being kept, and those of them that have changed.
    fn prepare(
        &self,
        request: &Request,
        kept: Option<(&BTreeSet<String>, &[String])>,
        work: impl FnOnce(&Run) -> Result<Exit>,
    ) -> Result<Exit> {
        let (staged, edited) = kept.unzip();
        let mut options = TestOptions { edited_suites: edited.map(Into::into), ..self.options.clone() };
        if let Request::Targets(targets) = request {
            options.targets = targets.clone();
        }
        Reporters::clear_stale(&options.report)?;
        let choose = |project: &Project, candidates: &mut Candidates| {
            let mut to_stage = staged.cloned().unwrap_or_default();
            to_stage.extend(candidates.wanted_suites().iter().map(|suite| suite.path.clone()));
            match request {
                Request::Targets(_) => to_stage.extend(neighbours(candidates)),
                // Coverage is a figure of the whole selection.
                Request::Changed(_) if options.failed || options.coverage => {}
                Request::Changed(files) => candidates.selector.edited = only_suites(project, candidates, files),
            }
            to_stage
        };
        run::build_and_then(self.languages, self.place, &options, choose, |staging, candidates, builds| {
            run::stage_for_one_engine(staging, candidates, builds, work)
        })
    }
}

/// The suites that could run in the engines of the wanted ones, and that the next request may well name.
fn neighbours(candidates: &Candidates) -> Vec<String> {
    let kinds: HashSet<_> = candidates.wanted_suites().iter().map(|suite| (suite.host, suite.hosted_by)).collect();
    let fits = |suite: &&Suite| {
        kinds.contains(&(suite.host, suite.hosted_by)) && suite.tests.iter().all(|test| test.host == suite.host)
    };
    candidates.census.suites.iter().filter(fits).map(|suite| suite.path.clone()).collect()
}

/// None unless all `files` are selected suites that no other suite extends.
fn only_suites(project: &Project, candidates: &Candidates, files: &[Utf8PathBuf]) -> Option<Edited> {
    let (dir, suites) = (project.godot_dir.as_ref()?, &candidates.census.suites);
    let as_suite = |file: &Utf8PathBuf| {
        let suite = suites.iter().find(|suite| dir.join(file_of(&suite.path)) == *file)?;
        let is_base = suites.iter().any(|other| other.bases.contains(&suite.path));
        let is_selected = suite.tests.iter().any(|test| candidates.selector.accepts(test));
        if is_selected && !is_base { Some(suite.path.clone()) } else { None }
    };
    Edited::new(files.iter().map(as_suite).collect::<Option<_>>()?, history::load(project).failed)
}
