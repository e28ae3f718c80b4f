//! What the tool itself finds out about an item.

use crate::model::facts::{Fact, FailedCheck};
use crate::model::verdict::Step;

#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// Each with its line in the item's file, or zero.
    pub faults: Vec<(u32, String)>,
    pub notes: Vec<String>,
}

impl Findings {
    pub fn of_error(error: &anyhow::Error) -> Findings {
        Findings { faults: vec![(0, format!("{error:#}"))], notes: Vec::new() }
    }

    pub fn fault(&mut self, line: u32, message: impl Into<String>) {
        self.faults.push((line, message.into()));
    }

    /// Puts them before what the engine said about the item in `file`.
    pub fn add_to(self, step: &mut Step, file: &str) {
        let failure = |(line, message): (u32, String)| {
            Fact::Failure(FailedCheck { message, file: file.into(), line: line.into(), ..FailedCheck::default() })
        };
        step.facts.splice(..0, self.faults.into_iter().map(failure));
        step.facts.extend(self.notes.into_iter().map(|message| Fact::Note { message }));
        // The marks are for tests. An item always checks something, and one that looks for leaks does so itself.
        step.finish = None;
    }
}
