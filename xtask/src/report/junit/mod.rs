//! JUnit XML, in both directions.

mod read;
mod write;

pub use self::read::read;
pub use self::write::write;

/// Properties that carry what `report` needs to know about a run.
const SHARD: &str = "gdextest.shard";
const DIVISION: &str = "gdextest.division";
const ENGINE: &str = "gdextest.engine";
const SOURCES: &str = "gdextest.sources";
const NOT_RUN: &str = "gdextest.not_run";
const INTERRUPTED: &str = "gdextest.interrupted";

/// Values of the `type` attribute.
const CRASH: &str = "crash";

/// Followed by a path and `]]`, a line of a test's output that CI servers show as a link.
const ATTACHMENT: &str = "[[ATTACHMENT|";

/// Starts the message of a skipped test that is not written yet.
const PENDING: &str = "pending: ";
