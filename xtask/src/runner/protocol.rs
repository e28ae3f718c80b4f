//! The lines of the channel files. See docs/protocol.md.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::pictures::Capture;
use crate::model::facts::{Fact, Finish};

#[derive(Debug, Serialize)]
#[serde(tag = "op", rename_all = "lowercase")]
pub enum Command<'a> {
    Pause,
    #[serde(rename = "find_loaded")]
    FindLoaded {
        paths: Vec<&'a str>,
    },
    Preload {
        paths: Vec<&'a str>,
        parsed: Vec<&'a str>,
    },
    Remember,
    Compare,
    Open {
        suite: &'a str,
        total: usize,
    },
    Run {
        tests: Vec<TestOrder<'a>>,
        a_frame_apart: bool,
    },
    Close,
    Exit {
        is_thorough: bool,
    },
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
    Capture(Capture),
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
    Found {
        indexes: Vec<usize>,
    },
    Preloaded {
        bell: u64,
        broken: Vec<String>,
    },
    /// `objection` is empty if the engine may be used again. `scripts` are those that it has loaded since the last check.
    Checked {
        bell: u64,
        objection: String,
        scripts: Vec<String>,
        singletons: Vec<String>,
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

pub fn parse(line: &[u8]) -> Result<Message> {
    let mut text = String::from_utf8_lossy(line);
    if text.trim_end().contains(|character| character < ' ') || text.contains("\\v") {
        text = escape_controls(text.trim_end()).into();
    }
    let message = serde_json::from_str(&text).map(Message::Event);
    let message = message.or_else(|_| serde_json::from_str(&text).map(Message::Fact));
    let message = message.or_else(|error| serde_json::from_str(&text).map(Message::Capture).or(Err(error)));
    message.with_context(|| format!("the worker sent a line that cannot be read: {:.200}", text.trim_end()))
}

/// Godot's `JSON.stringify` leaves most control characters raw and writes `\v`, which JSON allows neither of.
fn escape_controls(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    let mut after_backslash = false;
    for character in text.chars() {
        match character {
            'v' if after_backslash => escaped.push_str("u000b"),
            ..' ' => escaped.push_str(&format!("\\u{:04x}", character as u32)),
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
