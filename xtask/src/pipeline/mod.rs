//! One run from its settings to its verdict, and what wraps a run: watching, mutation and archives.
//!
//! `run` tells the story from start to end. This layer knows languages only through `host::language`.

pub mod archive;
pub mod builds;
pub mod census;
mod comparison;
mod conclusion;
mod coverage;
mod engines;
mod history;
mod impact;
pub mod list;
mod mutation;
mod preparation;
mod reports;
mod run;
mod source_digest;
mod targets;
pub mod test;
mod watch;
