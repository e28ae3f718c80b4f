//! Makes users' text and our numbers fit to show.

use std::borrow::Cow;
use std::sync::LazyLock;
use std::time::Duration;

use regex::{Captures, Regex};

use crate::model::text::pattern;

/// Control characters, unusual spaces, and marks that change the direction of text.
static INVISIBLE: LazyLock<Regex> = LazyLock::new(|| {
    let class = r"[\x00-\x1f\x7f-\xa0\xad\u200b\u200e\u200f\u2028-\u202f\u2060-\u2069\ufeff\ufffe\uffff]";
    pattern(class)
});

/// Spells out the characters that a terminal would act on or hide.
pub fn reveal(text: &str) -> Cow<'_, str> {
    INVISIBLE.replace_all(text, |found: &Captures| found[0].escape_default().to_string())
}

/// One line of prose, whose tabs are layout.
pub fn reveal_prose(line: &str) -> String {
    reveal(&line.replace('\t', "    ")).into_owned()
}

pub fn reveal_lines(text: &str) -> String {
    text.split('\n').map(reveal_prose).collect::<Vec<_>>().join("\n")
}

/// What an engine printed, without its colours.
pub fn uncolored(output: &str) -> String {
    anstream::adapter::strip_str(output).to_string()
}

/// The first `limit` characters, and a word on the rest.
pub fn shorten(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}… ({} more bytes)", &text[..end], text.len() - end).into(),
        None => text.into(),
    }
}

pub fn duration(duration: Duration) -> String {
    match duration.as_micros() {
        micros @ ..1_000 => format!("{micros} µs"),
        ..1_000_000 => format!("{:.2} ms", duration.as_secs_f64() * 1e3),
        _ => format!("{:.2} s", duration.as_secs_f64()),
    }
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `file:line`, or as much of it as is known.
pub fn location(file: &str, line: u32) -> String {
    if line == 0 || file.is_empty() { file.into() } else { format!("{file}:{line}") }
}
