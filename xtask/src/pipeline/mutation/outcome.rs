//! What became of the mutants, and how that is shown.

use crate::model::mutants::{Mutant, Mutation};
use crate::model::results::{Failure, FailureKind, MUTANT_PREFIX, Status, TestResult};
use crate::model::verdict::compile_errors::is_from_compiler;

pub enum Fate {
    /// By the test with this name.
    Killed(String),
    Survived,
    /// It survives because no test runs its line.
    Uncovered,
    /// It does not compile, so it says nothing about the tests.
    Invalid,
}

impl Fate {
    pub fn of(first_failure: Option<TestResult>, is_covered: bool) -> Fate {
        match first_failure {
            Some(result) if result.failures.iter().any(|failure| is_from_compiler(&failure.message)) => Fate::Invalid,
            Some(result) => Fate::Killed(result.name),
            None if is_covered => Fate::Survived,
            None => Fate::Uncovered,
        }
    }
}

impl std::fmt::Display for Fate {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Fate::Killed(test) => write!(f, "KILLED by {test}"),
            Fate::Survived => write!(f, "survived"),
            Fate::Uncovered => write!(f, "survived: no test runs this line"),
            Fate::Invalid => write!(f, "does not compile"),
        }
    }
}

pub fn progress(index: usize, mutants: &[Mutant], fate: &Fate) -> String {
    let Mutant { line, old, new, .. } = mutants[index];
    format!("mutant {}/{}, line {line}, `{old}` to `{new}`: {fate}", index + 1, mutants.len())
}

/// A mutant as a test of the tests: it passes if it is killed.
pub fn result(mutation: &Mutation, index: usize, fate: &Fate) -> TestResult {
    let Mutant { line, old, new, ref text, .. } = mutation.mutants[index];
    let path = &mutation.path;
    let result = TestResult {
        suite: path.into(),
        name: format!("{MUTANT_PREFIX}{}, line {line}, `{old}` to `{new}`", index + 1),
        file: path.into(),
        line,
        ..TestResult::default()
    };
    match fate {
        Fate::Killed(test) => TestResult { status: Status::Pass, reason: format!("killed by {test}"), ..result },
        Fate::Invalid => TestResult { status: Status::Skipped, reason: fate.to_string(), ..result },
        Fate::Survived | Fate::Uncovered => {
            let [old, new] =
                [&mutation.source, text].map(|text| text.lines().nth(line as usize - 1).unwrap_or_default().trim());
            let failure = Failure::new(FailureKind::Assertion, format!("the mutant {fate}\n- {old}\n+ {new}"));
            TestResult {
                status: Status::Fail,
                failures: vec![Failure { file: path.into(), line, ..failure }],
                ..result
            }
        }
    }
}

pub fn score(fates: &[Fate]) -> String {
    let killed = fates.iter().filter(|fate| matches!(fate, Fate::Killed(_))).count();
    let invalid = fates.iter().filter(|fate| matches!(fate, Fate::Invalid)).count();
    let valid = fates.len() - invalid;
    let aside = if invalid > 0 { format!("; {invalid} more did not compile") } else { String::new() };
    format!(
        "{killed}/{valid} mutants killed, a score of {}{aside}",
        crate::report::coverage::shown_percent(killed, valid)
    )
}
