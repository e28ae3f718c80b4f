//! Makes users' text and our numbers fit to show.

use std::borrow::Cow;
use std::time::Duration;

/// Spells out the characters that a terminal would act on or hide.
pub fn reveal(text: &str) -> Cow<'_, str> {
    if !text.chars().any(is_invisible) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len() + 8);
    for character in text.chars() {
        match is_invisible(character) {
            true => shown.extend(character.escape_default()),
            false => shown.push(character),
        }
    }
    shown.into()
}

fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{a0}' | '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202f}')
        || matches!(character, '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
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
