//! What an engine reports about a test. See docs/protocol.md.

use serde::Deserialize;

use super::leaks::Leak;
use super::results::{Attachment, Frame};
use super::timings::Samples;

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub struct Finish {
    pub bell: u64,
    pub us: u64,
    pub waited_us: u64,
    pub cancelled: bool,
    /// The worker sent a failure, an error or cases.
    pub needs_decision: bool,
    /// One of those came from another thread than the main one.
    pub failed_off_thread: bool,
    /// The test changed what the worker cannot put back, such as the main scene.
    pub needs_new_engine: bool,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(tag = "fact", rename_all = "lowercase")]
pub enum Fact {
    Failure(FailedCheck),
    Skip {
        #[serde(default)]
        reason: String,
        #[serde(default)]
        pending: bool,
    },
    Assertions {
        count: f64,
    },
    Cases {
        cases: Vec<Case>,
    },
    Note {
        message: String,
    },
    Timings(Samples),
    Leaks {
        leaks: Vec<Leak>,
    },
    /// For the provider's reviewer.
    Observation {
        data: serde_json::Value,
    },
    /// The framework that runs the test needed a retry of its own.
    Flaky,
    /// Sent during the boot: the provider cannot run any test.
    Refusal {
        message: String,
    },
    Error(EngineError),
    /// Made by the tool, from a picture that the engine sent.
    #[serde(skip)]
    Attachment(Attachment),
    /// A test or hook ended with `Engine.print_error_messages` off.
    Muted,
    Expected {
        index: f64,
    },
}

/// Numbers in facts are floats, because Godot's JSON parser makes them so.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct FailedCheck {
    pub message: String,
    pub file: String,
    pub line: f64,
    pub expected: Option<String>,
    pub actual: Option<String>,
    pub crashed: bool,
    pub stack: Vec<Frame>,
}

#[derive(Debug, PartialEq, Deserialize)]
pub struct Case {
    pub key: String,
    pub label: String,
}

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct EngineError {
    pub index: f64,
    pub message: String,
    /// The failed condition, where `message` is the reason that the engine gave for it.
    pub condition: String,
    pub file: String,
    pub line: f64,
    pub function: String,
    pub warning: bool,
    /// A script error, which ends the function that it is in.
    pub script: bool,
    pub off_thread: bool,
    /// The worker provoked it, to find the cause of an earlier error.
    pub explains: bool,
    /// Set by the tool.
    #[serde(skip)]
    pub has_window: bool,
    pub stack: Vec<Frame>,
}
