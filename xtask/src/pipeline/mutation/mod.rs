//! `--mutate`: changes one token of a script at a time, and asks whether any test notices.
//!
//! The run itself is the baseline. It counts the script's lines, which tells each mutant the tests that reach it.

mod lane;
mod outcome;
mod reach;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Result, bail, ensure};

use self::lane::Lane;
use self::outcome::Fate;
use self::reach::TestsByLine;
use super::builds::Builds;
use crate::host::engine::Engine;
use crate::host::language::Staging;
use crate::host::{interrupt, process};
use crate::model::exit::{Interrupted, NothingSelected};
use crate::model::host::Host;
use crate::model::mutants::Mutation;
use crate::model::plan::Plan;
use crate::model::results::{RunRecord, TestResult};
use crate::model::settings::{Isolation, TestConfig};
use crate::model::status;

/// The unmutated run, which has to be green.
pub struct Baseline<'a> {
    pub staging: &'a Staging<'a>,
    pub builds: &'a Builds<'a>,
    pub engine: &'a Engine,
    pub plan: &'a Plan<'a>,
    pub record: &'a RunRecord,
}

/// A result for each mutant.
pub fn run(mutation: &Mutation, baseline: &Baseline) -> Result<Vec<TestResult>> {
    let fates = judge_all(mutation, baseline)?;
    if fates.iter().all(|fate| matches!(fate, Fate::Invalid)) {
        bail!(NothingSelected(format!("no mutant was tested: {} has no operator that can be swapped", mutation.path)));
    }
    status::note(outcome::score(&fates));
    let language = baseline.staging.running[0];
    let result = |(index, fate)| TestResult { language, ..outcome::result(mutation, index, fate) };
    Ok(fates.iter().enumerate().map(result).collect())
}

/// The fate of each mutant, in their order. Each lane takes the next that is left.
fn judge_all(mutation: &Mutation, baseline: &Baseline) -> Result<Vec<Fate>> {
    let Mutation { mutants, steps, .. } = mutation;
    let (config, reach) = (&mutant_settings(baseline), &TestsByLine::new(baseline, steps));
    let lane_count = lane_count(baseline).min(mutants.len());
    let staging = &Staging { is_for_mutants: true, ..*baseline.staging };
    let hosts = (0..lane_count).map(|_| baseline.builds.hosts(staging, baseline.engine)).collect::<Result<Vec<_>>>()?;
    let (engine, next) = (baseline.engine, AtomicUsize::new(0));
    let work = |hosts: &[Host]| {
        Lane { staging, config, engine, hosts, reach, mutation }.work(|judge| {
            let mut fates = Vec::new();
            while let index = next.fetch_add(1, Ordering::Relaxed)
                && index < mutants.len()
            {
                let fate = judge(&mutants[index])?;
                ensure!(!interrupt::requested(), Interrupted);
                status::note(outcome::progress(index, mutants, &fate));
                fates.push((index, fate));
            }
            Ok(fates)
        })
    };
    let by_lane = std::thread::scope(|scope| {
        let lanes: Vec<_> = hosts.iter().map(|of_lane| scope.spawn(|| work(of_lane))).collect();
        lanes.into_iter().map(|lane| lane.join().expect("a lane panicked")).collect::<Result<Vec<_>>>()
    })?;
    Ok(by_lane.into_iter().flatten().collect::<BTreeMap<_, _>>().into_values().collect())
}

fn mutant_settings(baseline: &Baseline) -> TestConfig {
    let config = &baseline.staging.project.config.test;
    TestConfig {
        // Also keeps engines from booting ahead, with the wrong mutant.
        jobs: Some(1),
        fail_fast: true,
        timeout_warn: None,
        // For `before_all` and the like. Each test gets a limit of its own.
        timeout: Some(reach::time_limit(baseline.record.duration)),
        isolation: if config.isolation == Isolation::None { Isolation::Suite } else { config.isolation },
        ..config.clone()
    }
}

fn lane_count(baseline: &Baseline) -> usize {
    let config = &baseline.staging.project.config.test;
    if !config.serial_groups.is_empty() || baseline.plan.tests.iter().any(|test| test.serial.is_some()) {
        return 1;
    }
    config.jobs.unwrap_or_else(process::cores)
}
