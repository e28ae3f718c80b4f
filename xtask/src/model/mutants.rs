//! What a language hands to mutation testing.

use std::collections::BTreeMap;

use serde::Deserialize;

/// The mutants of one file, and which tests reach them.
pub struct Mutation {
    /// The `res://` path.
    pub path: String,
    pub source: String,
    pub mutants: Vec<Mutant>,
    pub steps: Vec<CountedStep>,
}

/// The file with one token changed.
#[derive(Debug)]
pub struct Mutant {
    pub line: u32,
    pub old: &'static str,
    pub new: &'static str,
    /// The line that coverage counts for the token. None outside function bodies.
    pub counted_line: Option<u32>,
    pub text: String,
}

/// What was counted during one step of one engine.
#[derive(Deserialize)]
pub struct CountedStep {
    /// Empty for the engine's boot.
    pub suite: String,
    /// Empty while the suite opens and closes.
    pub key: String,
    pub hits: BTreeMap<usize, u64>,
}

impl CountedStep {
    /// Whether this line of the first instrumented file ran.
    pub fn covers(&self, line: u32) -> bool {
        self.hits.contains_key(&(line as usize))
    }
}
