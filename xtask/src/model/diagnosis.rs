//! One line of `gdextest doctor`.

use std::fmt::{self, Display};

#[derive(Clone, Debug)]
pub struct Check {
    pub mark: Mark,
    label: String,
    detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// Printed above the checks.
    Fact,
    Ok,
    Note,
    Warning,
    Failed,
}

impl Check {
    /// A `label: detail` line of the heading.
    pub fn fact(label: impl Display, detail: impl Display) -> Check {
        Check::new(Mark::Fact, label, detail)
    }

    pub fn ok(label: impl Display, detail: impl Display) -> Check {
        Check::new(Mark::Ok, label, detail)
    }

    pub fn note(label: impl Display, detail: impl Display) -> Check {
        Check::new(Mark::Note, label, detail)
    }

    /// Looks like a failure, but leaves the exit code alone.
    pub fn warning(label: impl Display, detail: impl Display) -> Check {
        Check::new(Mark::Warning, label, detail)
    }

    pub fn failed(label: impl Display, detail: impl Display) -> Check {
        Check::new(Mark::Failed, label, detail)
    }

    fn new(mark: Mark, label: impl Display, detail: impl Display) -> Check {
        Check { mark, label: label.to_string(), detail: format!("{detail:#}") }
    }
}

impl Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mark = match self.mark {
            Mark::Fact => "",
            Mark::Ok => "[ok] ",
            Mark::Note => "[..] ",
            Mark::Warning | Mark::Failed => "[!!] ",
        };
        writeln!(f, "{mark}{}: {}", self.label, self.detail.replace('\n', "\n     "))
    }
}
