//! The tool's own messages. Any layer and thread may send one; the sink that `cli` installs shows and keeps them.

use std::fmt::Display;
use std::sync::OnceLock;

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

pub fn error(text: impl Display) {
    send(Level::Error, text);
}

fn send(level: Level, text: impl Display) {
    if let Some(sink) = SINK.get() {
        sink(Message { level, text: text.to_string() });
    }
}
