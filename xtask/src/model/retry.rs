//! Decides whether a failed test gets another attempt, and in which engine.

use super::facts::Finish;
use super::results::{FailureKind, TestResult};
use super::settings::TestConfig;
use super::test_case::TestCase;

#[derive(Debug, PartialEq)]
pub enum Retry {
    No,
    /// Tests that are tagged as flaky count their attempts in statics.
    InSameEngine,
    /// Nothing that an earlier attempt left behind can then make it pass.
    InPristineEngine,
}

/// `follows_others` says that other tests may have run in the engine before this one.
pub fn decide(
    config: &TestConfig,
    test: &TestCase,
    result: &TestResult,
    finish: &Finish,
    follows_others: bool,
) -> Retry {
    let has_timed_out = result.failures.iter().any(|failure| failure.kind == FailureKind::Timeout);
    // Without `needs_decision` the failure came before the test began, and a retry would lose it.
    if !result.is_red() || has_timed_out || !finish.needs_decision || result.retries >= allowed(config, test) {
        Retry::No
    } else if is_tagged_flaky(test) {
        Retry::InSameEngine
    } else if finish.failed_off_thread && follows_others {
        // The thread may be an earlier test's, whose failure a retry would lose too.
        Retry::No
    } else {
        Retry::InPristineEngine
    }
}

pub fn allowed(config: &TestConfig, test: &TestCase) -> u32 {
    if is_tagged_flaky(test) { config.retries.max(config.flaky_retries) } else { config.retries }
}

fn is_tagged_flaky(test: &TestCase) -> bool {
    test.tags.iter().any(|tag| tag == "flaky")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::results::{Failure, Status};

    #[test]
    fn only_a_tests_own_failure_is_retried() {
        let config = TestConfig { retries: 1, flaky_retries: 3, ..TestConfig::default() };
        for (story, retries, expected) in [
            ("failed", 0, Retry::InPristineEngine),
            ("failed", 1, Retry::No),
            ("passed", 0, Retry::No),
            ("timed out", 0, Retry::No),
            ("failed before it began", 0, Retry::No),
            ("failed off thread", 0, Retry::InPristineEngine),
            ("failed off thread after others", 0, Retry::No),
            ("flaky, failed off thread after others", 2, Retry::InSameEngine),
            ("flaky, failed", 3, Retry::No),
        ] {
            let has = |words| story.contains(words);
            let test =
                TestCase { tags: vec![if has("flaky") { "flaky" } else { "slow" }.into()], ..Default::default() };
            let status = if has("passed") { Status::Pass } else { Status::Fail };
            let kind = if has("timed out") { FailureKind::Timeout } else { FailureKind::Assertion };
            let result = TestResult { status, retries, failures: vec![Failure::new(kind, "")], ..Default::default() };
            let finish =
                Finish { needs_decision: !has("before"), failed_off_thread: has("thread"), ..Default::default() };
            assert_eq!(decide(&config, &test, &result, &finish, has("others")), expected, "{story}");
        }
    }
}
