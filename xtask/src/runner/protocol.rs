//! The lines of the channel files. See docs/protocol.md.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::model::results::Frame;

#[derive(Debug, Serialize)]
#[serde(tag = "op", rename_all = "lowercase")]
pub enum Command<'a> {
    Snapshot,
    Open { suite: &'a str, total: usize },
    Run { tests: Vec<TestOrder<'a>>, a_frame_apart: bool },
    Close,
    Exit { is_thorough: bool },
}

#[derive(Debug, Serialize)]
pub struct TestOrder<'a> {
    pub key: &'a str,
    #[serde(rename = "async")]
    pub is_async: bool,
    pub timeout_ms: u64,
}

#[derive(Debug, PartialEq)]
pub enum Message {
    Event(WorkerEvent),
    Fact(Fact),
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum WorkerEvent {
    /// `listing` is JSON text, or None if no provider turned up.
    Hello {
        bell: u64,
        extensions: Vec<String>,
        listing: Option<String>,
    },
    Opened {
        bell: u64,
        keys: Option<Vec<String>>,
    },
    Started,
    Finished(Finish),
    Frame,
    Idle,
    Closed {
        bell: u64,
    },
    Quitting,
    /// The worker has given up waiting for a thread that outlived the tests.
    #[serde(rename = "still_busy")]
    StillBusy {
        seconds: u64,
    },
}

#[derive(Debug, Default, PartialEq, Deserialize)]
pub struct Finish {
    pub bell: u64,
    pub us: u64,
    pub waited_us: u64,
    pub cancelled: bool,
    /// The worker sent a failure, an error or cases.
    pub needs_decision: bool,
    /// One of those came from another thread than the main one.
    #[serde(default)]
    pub failed_off_thread: bool,
    /// By how much each count grew.
    pub orphans: i64,
    pub objects: i64,
    pub resources: i64,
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
    Error(EngineError),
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
    pub stack: Vec<Frame>,
}

pub fn parse(line: &[u8]) -> Result<Message> {
    let mut text = String::from_utf8_lossy(line);
    if text.trim_end().contains(is_left_raw) || text.contains("\\v") {
        text = escape_controls(text.trim_end()).into();
    }
    let message = serde_json::from_str(&text).map(Message::Event);
    let message = message.or_else(|_| serde_json::from_str(&text).map(Message::Fact));
    message.with_context(|| format!("the worker sent a line that cannot be read: {:.200}", text.trim_end()))
}

fn is_left_raw(character: char) -> bool {
    character < ' '
}

/// Godot's `JSON.stringify` leaves most control characters raw and writes `\v`, which JSON allows neither of.
fn escape_controls(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    let mut after_backslash = false;
    for character in text.chars() {
        match character {
            'v' if after_backslash => escaped.push_str("u000b"),
            _ if is_left_raw(character) => escaped.push_str(&format!("\\u{:04x}", character as u32)),
            _ => escaped.push(character),
        }
        after_backslash = character == '\\' && !after_backslash;
    }
    escaped
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn control_characters_as_godot_writes_them_survive() {
        let message = parse(b"{\"fact\":\"note\",\"message\":\"\x1b[0m \\v \\\\v\"}\n").unwrap();
        assert_eq!(message, Message::Fact(Fact::Note { message: "\x1b[0m \x0b \\v".into() }));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_text_round_trips(text in "(?s).{0,40}|[\\\\v\"\\x00-\\x1f]{0,12}") {
            let line = serde_json::json!({"fact": "note", "message": text}).to_string();
            prop_assert_eq!(parse(line.as_bytes()).unwrap(), Message::Fact(Fact::Note { message: text }));
        }

        #[test]
        fn a_cut_line_is_an_error(length in 0..30_usize) {
            let line = br#"{"event":"closed","bell":123456}"#;
            prop_assert!(parse(&line[..length]).is_err());
        }
    }
}
