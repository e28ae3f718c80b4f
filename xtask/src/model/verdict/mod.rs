//! Turns what happened during a test into its result.

pub mod check_lines;
pub mod compile_errors;
mod headless;
mod stack_overflow;
pub mod summary_line;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use camino::Utf8Path;
use regex::Regex;

use super::facts::{EngineError, Fact, FailedCheck, Finish};
use super::leaks;
use super::paths::in_addon;
use super::results::{Failure, FailureKind, Mark, OWN_SUITE, Status, TestResult};
use super::settings::Deny;
use super::test_case::{HostId, TestCase};

const MOST_FAILURES_SHOWN: usize = 100;
const ADDON: &str = concat!("res://", in_addon!(""));

/// One attempt of a test, or a stretch outside any test.
#[derive(Debug, Default)]
pub struct Step {
    pub facts: Vec<Fact>,
    pub output: String,
    /// The worker's account, if the step is a test that ended in good order.
    pub finish: Option<Finish>,
    /// What the tool saw from outside: a crash or a timeout.
    pub mishap: Option<Failure>,
}

/// The part of a provider that lives in the tool, for what an engine cannot judge alone, as in `gdextest check`.
pub trait Reviewer: std::fmt::Debug + Send + Sync {
    /// Adds its own findings to what the engine reported, before that is judged.
    fn review(&self, test: &TestCase, step: &mut Step);
}

/// The rules of one run.
pub struct Judge<'a> {
    /// Paths below it are shown relative to it.
    pub root: &'a Utf8Path,
    /// Where the worker's scripts are. Their frames are not shown.
    pub addon_dir: String,
    pub allowed_errors: Vec<Regex>,
    /// Set once the hosts are known.
    pub reviewers: OnceLock<HashMap<HostId, Arc<dyn Reviewer>>>,
}

/// Says so if the test's own framework would not have reported this crash, hang or `quit()`.
pub fn with_blind_spot(test: &TestCase, mut mishap: Failure) -> Failure {
    if let Some(framework) = test.hosted_by {
        if mishap.kind == FailureKind::Timeout {
            mishap.message += &format!("\n{framework} would have ignored this limit");
        } else {
            mishap.message += &format!("\n{framework} would have ended here without failing the test");
        }
    }
    mishap
}

pub fn timed_out(limit: Duration) -> Failure {
    let message =
        format!("timed out: still running after {limit:?}; if it needs longer, raise --timeout or isolate_timeout_sec");
    Failure::new(FailureKind::Timeout, message)
}

fn ended_muted(test: &TestCase) -> Failure {
    let message = "ended or aborted while Engine.print_error_messages was false, which hides every error; \
                   set it back to true in the function that sets it to false";
    Failure { file: test.file.clone(), line: test.line, ..Failure::new(FailureKind::Error, message) }
}

impl Judge<'_> {
    pub fn result(&self, test: &TestCase, mut step: Step) -> TestResult {
        if let Some(reviewer) = self.reviewers.get().and_then(|reviewers| reviewers.get(&test.host)) {
            reviewer.review(test, &mut step);
        }
        stack_overflow::explain(&mut step.facts, &mut step.output, |frame| self.is_own(frame));
        let mut result = blank_result(test);
        let expected = claimed_positions(&step.facts);
        let (mut assertions, mut skip, mut has_crashed) = (0.0, None, false);
        let mut is_flaky = false;
        let mut leaked = Vec::new();
        let mut explanations = Vec::new();
        for (position, fact) in step.facts.into_iter().enumerate() {
            match fact {
                Fact::Failure(check) => {
                    has_crashed |= check.crashed;
                    result.failures.push(self.failed_check(check));
                }
                Fact::Error(error) if error.explains => explanations.push(self.engine_error(test, error)),
                Fact::Error(error) if expected.contains(&position) || self.excuses(&error) => {}
                Fact::Muted => result.failures.push(ended_muted(test)),
                Fact::Error(error) => result.failures.push(self.engine_error(test, error)),
                // A skip outranks a pending.
                Fact::Skip { reason, pending }
                    if skip.as_ref().is_none_or(|(_, was_pending)| *was_pending && !pending) =>
                {
                    skip = Some((reason, pending));
                }
                Fact::Assertions { count } => assertions += count,
                Fact::Note { message } => result.notes.push(message),
                Fact::Timings(samples) => result.timings.extend(samples.summarise()),
                Fact::Leaks { leaks } => leaked.extend(leaks),
                Fact::Flaky => is_flaky = true,
                Fact::Attachment(attachment) => result.attachments.push(attachment),
                Fact::Skip { .. } | Fact::Cases { .. } | Fact::Expected { .. } | Fact::Refusal { .. } => {}
                Fact::Observation { .. } => {}
            }
        }
        if test.bench {
            result.notes.extend(result.timings.iter().map(ToString::to_string));
        }
        compile_errors::put_causes_first(&mut result.failures, &explanations);
        tidy(&mut result.failures);
        if let Some(mut mishap) = step.mishap {
            has_crashed |= mishap.kind == FailureKind::Crash;
            // A script's crash or endless loop leaves only nameless frames of the engine.
            if test.is_script() && mishap.stack.iter().all(|frame| frame.line == 0) {
                mishap.stack.clear();
            }
            let place = mishap.stack.iter().find(|frame| frame.line > 0 && is_in_project(&frame.file));
            (mishap.file, mishap.line) = place.map_or((test.file.clone(), test.line), |at| (at.file.clone(), at.line));
            result.failures.push(with_blind_spot(test, mishap));
        }

        if !result.failures.is_empty() {
            result.status = if has_crashed { Status::Crashed } else { Status::Fail };
        } else if let Some((reason, pending)) = skip {
            (result.status, result.reason) = (Status::Skipped, reason);
            if pending {
                result.marks.push(Mark::Pending);
            }
        } else {
            result.status = Status::Pass;
            if is_flaky {
                result.marks.push(Mark::Flaky);
            }
            if step.finish.is_some() && assertions == 0.0 && !test.bench {
                result.marks.push(Mark::Risky);
            }
            if !leaked.is_empty() {
                result.marks.push(Mark::Leaky);
                result.notes.extend(leaks::describe(&leaked));
            }
        }
        if !result.is_red() {
            result.attachments.clear();
        }
        if result.status != Status::Pass {
            result.output = self.without_own_frames(&step.output);
        }
        result
    }

    /// For the engine's own boot or shutdown.
    pub fn engine_result(&self, name: &str, step: Step) -> TestResult {
        self.result(&TestCase::named(Default::default(), OWN_SUITE, name), step)
    }

    fn excuses(&self, error: &EngineError) -> bool {
        let is_allowed =
            |text: &str| !text.is_empty() && self.allowed_errors.iter().any(|pattern| pattern.is_match(text));
        error.warning || is_allowed(&error.message) || is_allowed(&error.condition) || headless::explains(error)
    }

    fn failed_check(&self, check: FailedCheck) -> Failure {
        let file = self.relative(&check.file);
        let FailedCheck { message, line, expected, actual, stack, .. } = check;
        Failure { file, line: line as u32, expected, actual, stack, ..Failure::new(FailureKind::Assertion, message) }
    }

    fn engine_error(&self, test: &TestCase, error: EngineError) -> Failure {
        let EngineError { mut message, condition, file, line, mut stack, .. } = error;
        if !condition.is_empty() {
            message = format!("{message} ({condition})");
        }
        let is_from_script = !stack.is_empty();
        stack.retain(|frame| !self.is_own(&frame.file));
        let mut place = (self.relative(&file), line as u32);
        // An error raised by the engine or the addon is best shown at the script line that caused it.
        let is_users_script = file.starts_with("res://") && !file.starts_with(ADDON);
        if let Some(frame) = stack.first()
            && !is_users_script
        {
            place = (frame.file.clone(), frame.line);
        } else if is_from_script && !is_users_script && test.is_script() && test.line > 0 {
            // Only the addon was running, on this test's behalf.
            place = (test.file.clone(), test.line);
        }
        if stack.len() == 1 {
            stack.clear();
        }
        Failure { file: place.0, line: place.1, stack, ..Failure::new(FailureKind::Error, message) }
    }

    fn is_own(&self, location: &str) -> bool {
        location.contains(ADDON) || location.contains(&self.addon_dir)
    }

    /// The engine prints a script backtrace with each error, and most of it is the worker calling the test.
    fn without_own_frames(&self, output: &str) -> String {
        let is_frame = |line: &str| line.starts_with(' ') && line.trim_start().starts_with('[');
        let mut lines = output.split_inclusive('\n').filter(|line| !(is_frame(line) && self.is_own(line))).peekable();
        let mut kept = String::new();
        while let Some(line) = lines.next() {
            if !line.contains("GDScript backtrace (") || lines.peek().is_some_and(|next| is_frame(next)) {
                kept += line;
            }
        }
        kept
    }

    fn relative(&self, file: &str) -> String {
        super::paths::below(self.root, file.into()).into()
    }
}

pub fn blank_result(test: &TestCase) -> TestResult {
    let (suite, name, file) = (test.suite.clone(), test.name.clone(), test.file.clone());
    TestResult { suite, name, file, line: test.line, language: test.language, ..TestResult::default() }
}

pub fn is_denied(denied: &[Deny], result: &TestResult) -> bool {
    denied.iter().any(|&denial| denied_mark(denial, result).is_some())
}

/// Fails a result that has a mark which `--deny` names.
pub fn fail_if_denied(denied: &[Deny], result: &mut TestResult) {
    let messages: Vec<_> = denied.iter().filter_map(|&denial| denied_mark(denial, result)).collect();
    for message in messages {
        let failure = Failure::new(FailureKind::Denied, message);
        result.failures.push(Failure { file: result.file.clone(), line: result.line, ..failure });
        result.status = Status::Fail;
        result.reason.clear();
    }
}

fn denied_mark(denial: Deny, result: &TestResult) -> Option<String> {
    let has = |mark| result.marks.contains(&mark);
    match denial {
        Deny::Risky if has(Mark::Risky) => Some("risky tests are denied: no assertion ran".into()),
        Deny::Leaky if has(Mark::Leaky) => Some(format!("leaky tests are denied: {}", result.notes.join("; "))),
        Deny::Flaky if has(Mark::Flaky) => Some("flaky tests are denied: it passed only on a retry".into()),
        Deny::Skipped if result.status == Status::Skipped => {
            Some(format!("skipped tests are denied: {}", result.reason))
        }
        _ => None,
    }
}

/// Adds one engine's failed shutdown to the result that all engines share.
pub fn merge_shutdown(shared: &mut TestResult, result: TestResult) {
    if result.status == Status::Crashed {
        shared.status = Status::Crashed;
    }
    for failure in result.failures {
        // Many engines fail in the same place, and a crash's message differs only in the suite that it names.
        let is_same = |known: &Failure| {
            (known.kind, &known.file, known.line) == (failure.kind, &failure.file, failure.line)
                && (known.kind == FailureKind::Crash || known.message == failure.message)
        };
        if shared.failures.len() < MOST_FAILURES_SHOWN && !shared.failures.iter().any(is_same) {
            shared.failures.push(failure);
        }
    }
}

/// Where among `facts` the errors are that the test expected. Their indices start again with each test, so an error
/// from just before it may have the same one; the test means the later error.
fn claimed_positions(facts: &[Fact]) -> HashSet<usize> {
    let (mut latest, mut claimed) = (HashMap::new(), HashSet::new());
    for (position, fact) in facts.iter().enumerate() {
        match fact {
            Fact::Error(error) => _ = latest.insert(error.index as u64, position),
            Fact::Expected { index } => claimed.extend(latest.get(&(*index as u64))),
            _ => {}
        }
    }
    claimed
}

fn is_in_project(file: &str) -> bool {
    Utf8Path::new(file).is_relative() && !file.starts_with('.')
}

/// Folds an error that repeats, and cuts a flood short.
fn tidy(failures: &mut Vec<Failure>) {
    failures.dedup_by(|later, earlier| later.kind == FailureKind::Error && later == earlier);
    if failures.len() > MOST_FAILURES_SHOWN {
        let omitted = failures.split_off(MOST_FAILURES_SHOWN).len();
        failures.push(Failure::new(FailureKind::Assertion, format!("and at least {omitted} more failures")));
    }
}
