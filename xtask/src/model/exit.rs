//! How a command ends.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Green = 0,
    /// A test or a gate failed.
    Red = 1,
    /// A usage, config, build or set-up error.
    Error = 2,
    NothingSelected = 4,
    Interrupted = 130,
}

/// No test ran, and why.
#[derive(Debug)]
pub struct NothingSelected(pub String);

impl std::fmt::Display for NothingSelected {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for NothingSelected {}
