//! The end of a run: its last gates, its reports and its verdict.

use anyhow::Result;

use super::{comparison, coverage};
use crate::host::interrupt;
use crate::host::language::Staging;
use crate::model::events::Event;
use crate::model::exit::Exit;
use crate::model::results::{RunRecord, TestResult};
use crate::report::Reporters;

/// Tests that have run, as far as they got.
pub struct Ran {
    /// Its coverage is as the languages counted it, so a file may appear more than once.
    pub record: RunRecord,
    /// Why they broke off.
    pub outcome: Result<()>,
}

impl Ran {
    pub fn conclude(self, staging: &Staging, mut reporters: Reporters) -> Result<Exit> {
        let Ran { mut record, outcome } = self;
        let (counted, mut missed_gates) = (std::mem::take(&mut record.coverage), Vec::new());
        if outcome.is_ok() && !record.interrupted {
            if let Some(coverage) = staging.coverage {
                record.coverage = coverage::conclude(coverage, counted)?;
                missed_gates = coverage::missed_minimums(coverage, &record.coverage);
            }
            missed_gates.extend(comparison::conclude(staging.options, &mut record.results)?);
        }
        if let Err(error) = &outcome
            && !record.results.is_empty()
            && !record.is_red()
        {
            missed_gates.push(incomplete_run(error));
        }
        add_results(missed_gates, &mut record, &mut reporters)?;
        record.interrupted |= interrupt::requested();
        if outcome.is_ok() || !record.results.is_empty() {
            reporters.finish(&record)?;
        }
        outcome?;
        coverage::summarise(&record.coverage);
        Ok(if record.is_red() { Exit::Red } else { Exit::Green })
    }
}

pub fn incomplete_run(error: &anyhow::Error) -> TestResult {
    TestResult::own_failure("incomplete_run", format!("{error:#}"))
}

pub fn add_results(results: Vec<TestResult>, record: &mut RunRecord, reporters: &mut Reporters) -> Result<()> {
    if !results.is_empty() {
        reporters.event(&Event::TotalChanged { tests: record.results.len() + record.not_run + results.len() })?;
    }
    for result in results {
        reporters.event(&Event::TestFinished(result.clone()))?;
        record.results.push(result);
    }
    Ok(())
}
