//! The text of one failure, for the console and the formats that carry plain text.

use serde_json::{Value, json};

use super::diff;
use super::text::{location, reveal, reveal_lines, shorten};
use crate::model::results::{Failure, Frame};

const LONGEST_VALUE: usize = 400;

/// The message, followed by the compared values unless it shows them itself.
pub fn message_with_values(failure: &Failure) -> String {
    let mut text = failure.message.trim_end().to_owned();
    let shows = |text: &str, value: &str| has_whole(text, value) || text.contains(&json!(value).to_string());
    if let (Some(expected), Some(actual)) = (&failure.expected, &failure.actual)
        && !(shows(&text, expected) && shows(&text, actual))
    {
        for (label, value) in [("expected:", expected), ("actual:  ", actual)] {
            text += &format!("\n  {label} {}", reveal(&shorten(value, LONGEST_VALUE)));
        }
    }
    text
}

/// A `1` within `level 10` is not the value.
fn has_whole(message: &str, value: &str) -> bool {
    let stands_alone = |(start, _)| {
        let (before, after): (&str, &str) = (&message[..start], &message[start + value.len()..]);
        !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric)
    };
    message.match_indices(value).any(stands_alone)
}

/// `file:line message`.
pub fn located(failure: &Failure) -> String {
    match location(&failure.file, failure.line) {
        place if place.is_empty() => message_with_values(failure),
        place => format!("{place} {}", message_with_values(failure)),
    }
}

pub fn frame(frame: &Frame) -> String {
    match (frame.function.as_str(), location(&frame.file, frame.line)) {
        ("", place) => format!("at {place}"),
        (function, place) if place.is_empty() => format!("at {function}"),
        (function, place) => format!("at {function} ({place})"),
    }
}

/// The failure's place and message, then its stack.
pub fn with_stack(failure: &Failure) -> String {
    failure.stack.iter().fold(located(failure), |text, each| format!("{text}\n  {}", frame(each)))
}

/// In pieces, for the HTML page and the editor panel to lay out.
pub fn shown(failure: &Failure) -> Value {
    json!({
        "place": location(&failure.file, failure.line),
        "message": reveal_lines(&message_with_values(failure)),
        "diff": diff::of(failure),
        "stack": failure.stack.iter().map(frame).collect::<Vec<_>>(),
    })
}
