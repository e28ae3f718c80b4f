//! The tool's own messages. Any layer and thread may send one; the sink that `cli` installs shows and keeps them.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::sync::{Mutex, OnceLock};

use serde::{Deserialize, Serialize};

pub static SINK: OnceLock<fn(Message)> = OnceLock::new();

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    pub level: Level,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Note,
    Warning,
    Error,
}

pub fn note(text: impl Display) {
    send(Level::Note, text);
}

pub fn warning(text: impl Display) {
    send(Level::Warning, text);
}

/// For what several steps of a run find out, each by itself.
pub fn warning_once(text: impl Display) {
    static SENT: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if SENT.lock().unwrap().insert(text.to_string()) {
        warning(text);
    }
}

pub fn error(text: impl Display) {
    send(Level::Error, text);
}

fn send(level: Level, text: impl Display) {
    if let Some(sink) = SINK.get() {
        sink(Message { level, text: text.to_string() });
    }
}
