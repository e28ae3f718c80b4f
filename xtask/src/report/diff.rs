//! The one diff of two printed values, whatever language printed them.

use std::time::Duration;

use serde::Serialize;
use similar::{DiffTag, TextDiffConfig};

use super::text::{reveal, shorten};
use crate::model::results::Failure;

/// Shorter values are easier to compare side by side.
const SHORT: usize = 40;
const CONTEXT_LINES: usize = 3;
const MOST_LINES: usize = 80;
/// Characters kept on each side of a change within a long line.
const CONTEXT_CHARACTERS: usize = 40;
const LONGEST_CHANGE: usize = 200;
/// Of a value with more bytes, only the part around the first difference is compared.
const LONGEST_VALUE: usize = 32_000;
const CONTEXT_BYTES: usize = 200;

#[derive(Debug, PartialEq, Serialize)]
pub struct Line {
    /// `-` for expected, `+` for actual, a space for both, and `…` where lines were left out.
    pub sign: char,
    /// Whether each piece differs from the other side, and its text with control characters revealed.
    pub pieces: Vec<(bool, String)>,
}

/// Empty unless the failure compares two values, and a diff shows more than they do.
pub fn of(failure: &Failure) -> Vec<Line> {
    let (Some(expected), Some(actual)) = (&failure.expected, &failure.actual) else { return Vec::new() };
    let is_short = |value: &str| value.chars().count() <= SHORT && !value.contains('\n') && !value.contains("\\n");
    if expected == actual || (is_short(expected) && is_short(actual)) {
        return Vec::new();
    }
    if expected.len().max(actual.len()) <= LONGEST_VALUE {
        return diff_lines(&split(expected), &split(actual));
    }
    let shared = expected.bytes().zip(actual.bytes()).take_while(|(a, b)| a == b).count();
    let start = expected.floor_char_boundary(shared.saturating_sub(CONTEXT_BYTES));
    let excerpt = |value: &str| value[start..value.floor_char_boundary(shared + CONTEXT_BYTES)].to_owned();
    let (old, new) = (excerpt(expected), excerpt(actual));
    let mut lines = Vec::from_iter(gap(start, "equal bytes"));
    lines.push(Line { sign: '-', pieces: pieces(&old, Some(&new)) });
    lines.push(Line { sign: '+', pieces: pieces(&new, Some(&old)) });
    lines.extend(gap(expected.len().max(actual.len()).saturating_sub(shared + CONTEXT_BYTES), "bytes not compared"));
    lines
}

fn diff_lines(expected: &[String], actual: &[String]) -> Vec<Line> {
    let old: Vec<&str> = expected.iter().map(String::as_str).collect();
    let new: Vec<&str> = actual.iter().map(String::as_str).collect();
    let changes = TextDiffConfig::default().timeout(Duration::from_millis(200)).diff_slices(&old, &new);
    let mut lines = Vec::new();
    let mut shown_until = 0;
    for operation in changes.grouped_ops(CONTEXT_LINES).iter().flatten() {
        let (tag, old_range, new_range) = operation.as_tag_tuple();
        lines.extend(gap(old_range.start.saturating_sub(shown_until), "equal"));
        shown_until = old_range.end;
        let (old, new) = (&old[old_range], &new[new_range]);
        let sides = if tag == DiffTag::Equal { vec![(' ', old, new)] } else { vec![('-', old, new), ('+', new, old)] };
        for (sign, own, others) in sides {
            for (index, line) in own.iter().enumerate() {
                // A line that is too long to show whole needs a partner, or the difference may be in the part left out.
                let is_paired = tag == DiffTag::Replace && (own.len() == others.len() || line.len() > LONGEST_CHANGE);
                let partner = if is_paired { others.get(index).copied() } else { None };
                lines.push(Line { sign, pieces: pieces(line, partner) });
            }
        }
    }
    lines.extend(gap(old.len() - shown_until, "equal"));
    let excess = lines.len().saturating_sub(MOST_LINES);
    lines.truncate(MOST_LINES);
    lines.extend(gap(excess, "more"));
    lines
}

fn gap(lines: usize, what: &str) -> Option<Line> {
    if lines == 0 { None } else { Some(Line { sign: '…', pieces: vec![(false, format!("{lines} {what}"))] }) }
}

/// Marks what lies between the start and the end that `line` shares with `other`.
fn pieces(line: &str, other: Option<&str>) -> Vec<(bool, String)> {
    let Some(other) = other else {
        return vec![(false, reveal(&shorten(line, LONGEST_CHANGE)).into_owned())];
    };
    let (own, other): (Vec<char>, Vec<char>) = (line.chars().collect(), other.chars().collect());
    let start = own.iter().zip(&other).take_while(|(a, b)| a == b).count();
    let from_the_end = own[start..].iter().rev().zip(other[start..].iter().rev());
    let end = own.len() - from_the_end.take_while(|(a, b)| a == b).count();
    let (from, to) = (start.saturating_sub(CONTEXT_CHARACTERS), own.len().min(end + CONTEXT_CHARACTERS));
    let part = |characters: &[char]| reveal(&shorten(&String::from_iter(characters), LONGEST_CHANGE)).into_owned();
    let ellipsis = |is_cut: bool| if is_cut { "…" } else { "" };
    vec![
        (false, format!("{}{}", ellipsis(from > 0), part(&own[from..start]))),
        (true, part(&own[start..end])),
        (false, format!("{}{}", part(&own[end..to]), ellipsis(to < own.len()))),
    ]
}

/// The lines of a text, or the elements of a container.
fn split(value: &str) -> Vec<String> {
    let is_container = !value.starts_with('"') && value.ends_with([']', '}', ')']);
    if value.contains('\n') {
        value.split('\n').map(String::from).collect()
    } else if is_container {
        split_container(value)
    } else {
        split_escaped_lines(value)
    }
}

/// Ends a line after each `\n` of a string literal.
fn split_escaped_lines(value: &str) -> Vec<String> {
    let mut lines = Vec::new();
    let (mut start, mut is_escaped) = (0, false);
    for (index, character) in value.char_indices() {
        if is_escaped && character == 'n' {
            lines.push(value[start..=index].to_owned());
            start = index + 1;
        }
        is_escaped = !is_escaped && character == '\\';
    }
    lines.push(value[start..].to_owned());
    lines
}

/// Puts each element on a line of its own. Parentheses inside the value, as of `Vector2(1, 2)`, stay on one line.
fn split_container(value: &str) -> Vec<String> {
    let mut lines = Vec::new();
    let mut line = String::new();
    let mut end_line = |line: &mut String, depth: usize| {
        if !line.trim().is_empty() {
            lines.push(format!("{}{}", "  ".repeat(depth.min(20)), line.trim()));
        }
        line.clear();
    };
    // For each open bracket, whether its elements get lines.
    let mut open: Vec<bool> = Vec::new();
    let (mut depth, mut in_string, mut is_escaped) = (0, false, false);
    for character in value.chars() {
        match character {
            '"' if !is_escaped => in_string = !in_string,
            ']' | '}' | ')' if !in_string && open.pop() == Some(true) => {
                end_line(&mut line, depth);
                depth -= 1;
            }
            ',' if !in_string && open.last() == Some(&true) => {
                end_line(&mut line, depth);
                continue;
            }
            _ => {}
        }
        is_escaped = !is_escaped && character == '\\';
        let follows_type = line.ends_with("Array") || line.ends_with("Dictionary");
        line.push(character);
        if !in_string && matches!(character, '[' | '{' | '(') {
            // `Array[int]` names a type, and `PackedInt32Array(1, 2)` holds elements.
            let breaks = (character == '(') == follows_type;
            open.push(breaks);
            if breaks {
                end_line(&mut line, depth);
                depth += 1;
            }
        }
    }
    end_line(&mut line, depth);
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_huge_value_gives_a_small_diff_that_shows_the_first_difference() {
        for filler in ["é", "line\n", "[", "1, ", "\\n"] {
            let half = filler.repeat(200_000);
            let (expected, actual) = (Some(format!("[{half}old{half}]")), Some(format!("[{half}NEW\n{half}]")));
            let lines = of(&Failure { expected, actual, ..Failure::default() });
            let text: String = lines.iter().flat_map(|line| &line.pieces).map(|(_, text)| text.as_str()).collect();
            assert!(text.contains("old") && text.contains("NEW") && text.len() < 2_000, "{filler}: {text}");
        }
    }
}
