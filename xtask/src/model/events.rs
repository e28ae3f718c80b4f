//! What a run tells its reporters.

use std::time::Duration;

use super::results::TestResult;
use super::test_case::TestCase;

/// What happened, in the order in which the dispatcher heard of it.
#[derive(Debug)]
pub enum Event {
    RunStarted {
        tests: usize,
    },
    /// Parametrised tests and failures outside any test change the number of results to expect.
    TotalChanged {
        tests: usize,
    },
    TestStarted {
        worker: usize,
        test: TestCase,
    },
    TestSlow {
        id: String,
        after: Duration,
    },
    TestRetried {
        id: String,
        attempt: u32,
    },
    TestFinished(TestResult),
    /// Whole lines that an engine printed. Sent only if a reporter wants them.
    Output {
        worker: usize,
        text: String,
    },
    /// Becomes a `status::note`, except where events are dropped: in `list` and in the runs of mutants.
    Note(String),
    Warning(String),
}
