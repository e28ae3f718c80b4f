//! What became of the mutants, and how that is shown.

use anstyle::AnsiColor;
use camino::Utf8Path;

use super::mutants::Mutant;
use crate::results::TestResult;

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
        let is_compilers =
            |message: &str| ["Parse Error", "Compile Error"].iter().any(|start| message.starts_with(start));
        match first_failure {
            Some(result) if result.failures.iter().any(|failure| is_compilers(&failure.message)) => Fate::Invalid,
            Some(result) => Fate::Killed(result.name),
            None if is_covered => Fate::Survived,
            None => Fate::Uncovered,
        }
    }

    pub fn is_survivor(&self) -> bool {
        matches!(self, Fate::Survived | Fate::Uncovered)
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

pub fn diff(path: &Utf8Path, line: u32, versions: [&str; 2], fate: &Fate) -> String {
    let [old, new] = versions.map(|text| text.lines().nth(line as usize - 1).unwrap_or_default().trim());
    let (red, green) = (AnsiColor::Red.on_default(), AnsiColor::Green.on_default());
    format!("{path}:{line} {fate}\n  {red}- {old}{red:#}\n  {green}+ {new}{green:#}")
}

pub fn score(fates: &[Fate]) -> String {
    let killed = fates.iter().filter(|fate| matches!(fate, Fate::Killed(_))).count();
    let invalid = fates.iter().filter(|fate| matches!(fate, Fate::Invalid)).count();
    let valid = fates.len() - invalid;
    let aside = if invalid > 0 { format!("; {invalid} more did not compile") } else { String::new() };
    format!("{killed}/{valid} mutants killed, a score of {}{aside}", crate::coverage::shown_percent(killed, valid))
}
