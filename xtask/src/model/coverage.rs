//! What a run's counters found, in every language.

use std::collections::BTreeMap;

use camino::Utf8PathBuf;
use serde::Serialize;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FileCoverage {
    /// Relative to the project root.
    pub path: Utf8PathBuf,
    /// How often each executable line ran.
    pub lines: BTreeMap<u32, u64>,
    /// For each line with a decision, how often it went each of its ways.
    pub branches: BTreeMap<u32, Vec<u64>>,
    /// By their first line, so that the instances of a template count as one.
    pub functions: BTreeMap<u32, Function>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Function {
    pub name: String,
    pub calls: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    Lines,
    Branches,
    Functions,
}

impl Measure {
    pub fn noun(self) -> &'static str {
        match self {
            Measure::Lines => "line",
            Measure::Branches => "branch",
            Measure::Functions => "function",
        }
    }

    /// The name of its minimum, as a result. With dashes it is that of the flag.
    pub fn gate(self) -> &'static str {
        match self {
            Measure::Lines => "min_coverage",
            Measure::Branches => "min_branch_coverage",
            Measure::Functions => "min_function_coverage",
        }
    }

    pub fn flag(self) -> String {
        format!("--{}", self.gate().replace('_', "-"))
    }
}

impl FileCoverage {
    pub fn new(path: impl Into<Utf8PathBuf>) -> FileCoverage {
        FileCoverage { path: path.into(), ..FileCoverage::default() }
    }

    pub fn counts(&self, measure: Measure) -> Vec<u64> {
        match measure {
            Measure::Lines => self.lines.values().copied().collect(),
            Measure::Branches => self.branches.values().flatten().copied().collect(),
            Measure::Functions => self.functions.values().map(|function| function.calls).collect(),
        }
    }

    /// Adds the counts of another copy of the file, as each object file has of a header.
    pub fn add(&mut self, other: FileCoverage) {
        other.lines.into_iter().for_each(|(line, count)| *self.lines.entry(line).or_default() += count);
        other.branches.iter().for_each(|(line, ways)| self.add_branches(*line, ways));
        other.functions.into_iter().for_each(|(line, function)| self.add_function(line, function));
    }

    pub fn add_branches(&mut self, line: u32, ways: &[u64]) {
        if ways.is_empty() {
            return;
        }
        let sums = self.branches.entry(line).or_default();
        sums.resize(sums.len().max(ways.len()), 0);
        sums.iter_mut().zip(ways).for_each(|(sum, count)| *sum += count);
    }

    pub fn add_function(&mut self, line: u32, function: Function) {
        self.functions.entry(line).and_modify(|known| known.calls += function.calls).or_insert(function);
    }

    pub fn retain_lines(&mut self, keeps: impl Fn(u32) -> bool) {
        self.lines.retain(|line, _| keeps(*line));
        self.branches.retain(|line, _| keeps(*line));
        self.functions.retain(|line, _| keeps(*line));
    }
}
