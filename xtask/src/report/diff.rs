//! The one diff of two printed values, whatever language printed them.

use std::time::Duration;

use serde::Serialize;
use similar::{ChangeTag, TextDiffConfig};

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

/// Empty unless the failure compares two values.
pub fn of(failure: &Failure) -> Vec<Line> {
    failure
        .expected
        .as_ref()
        .zip(failure.actual.as_ref())
        .map_or(Vec::new(), |(expected, actual)| diff(expected, actual))
}

/// Empty where a diff would show no more than the two values do.
fn diff(expected: &str, actual: &str) -> Vec<Line> {
    let is_short = |value: &str| value.chars().count() <= SHORT && !value.contains('\n') && !value.contains("\\n");
    if expected == actual || (is_short(expected) && is_short(actual)) {
        return Vec::new();
    }
    if expected.len().max(actual.len()) <= LONGEST_VALUE {
        return diff_lines(&split(expected), &split(actual));
    }
    let shared = expected.bytes().zip(actual.bytes()).take_while(|(a, b)| a == b).count();
    let start = boundary(expected, shared.saturating_sub(CONTEXT_BYTES));
    let excerpt = |value: &str| value[start..boundary(value, shared + CONTEXT_BYTES)].to_owned();
    let (old, new) = (excerpt(expected), excerpt(actual));
    let mut lines = Vec::from_iter(gap(start, "equal bytes"));
    lines.push(Line { sign: '-', pieces: pieces(&old, Some(&new)) });
    lines.push(Line { sign: '+', pieces: pieces(&new, Some(&old)) });
    lines.extend(gap(expected.len().max(actual.len()).saturating_sub(shared + CONTEXT_BYTES), "bytes not compared"));
    lines
}

/// The last place up to `index` where `text` can be cut.
fn boundary(text: &str, index: usize) -> usize {
    (0..=index.min(text.len())).rev().find(|&at| text.is_char_boundary(at)).unwrap_or(0)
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
        // A line that is too long to show whole needs a partner, or the difference may be in the part left out.
        let partner = |line: &str, offset: usize, others: &[&str]| {
            let is_paired = old_range.len() == new_range.len() || line.len() > LONGEST_CHANGE;
            if tag == similar::DiffTag::Replace && is_paired {
                others.get(offset).map(|other| other.to_string())
            } else {
                None
            }
        };
        lines.extend(changes.iter_changes(operation).map(|change| {
            let (sign, other) = match (change.tag(), change.old_index(), change.new_index()) {
                (ChangeTag::Delete, Some(at), _) => {
                    ('-', partner(old[at], at - old_range.start, &new[new_range.clone()]))
                }
                (ChangeTag::Insert, _, Some(at)) => {
                    ('+', partner(new[at], at - new_range.start, &old[old_range.clone()]))
                }
                _ => (' ', None),
            };
            Line { sign, pieces: pieces(change.value(), other.as_deref()) }
        }));
    }
    lines.extend(gap(old.len() - shown_until, "equal"));
    let excess = lines.len().saturating_sub(MOST_LINES);
    lines.truncate(MOST_LINES);
    lines.extend(gap(excess, "more"));
    lines
}

fn gap(lines: usize, what: &str) -> Option<Line> {
    (lines > 0).then(|| Line { sign: '…', pieces: vec![(false, format!("{lines} {what}"))] })
}

/// Marks what lies between the start and the end that `line` shares with `other`.
fn pieces(line: &str, other: Option<&str>) -> Vec<(bool, String)> {
    let Some(other) = other else {
        return vec![(false, reveal(&shorten(line, LONGEST_CHANGE)).into_owned())];
    };
    let (own, other): (Vec<char>, Vec<char>) = (line.chars().collect(), other.chars().collect());
    let start = own.iter().zip(&other).take_while(|(a, b)| a == b).count();
    let end =
        own.len() - own[start..].iter().rev().zip(other[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    let (from, to) = (start.saturating_sub(CONTEXT_CHARACTERS), own.len().min(end + CONTEXT_CHARACTERS));
    let part = |range: std::ops::Range<usize>| {
        reveal(&shorten(&own[range].iter().collect::<String>(), LONGEST_CHANGE)).into_owned()
    };
    let ellipsis = |is_cut: bool| if is_cut { "…" } else { "" };
    vec![
        (false, format!("{}{}", ellipsis(from > 0), part(from..start))),
        (true, part(start..end)),
        (false, format!("{}{}", part(end..to), ellipsis(to < own.len()))),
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
            let lines = diff(&format!("[{half}old{half}]"), &format!("[{half}NEW\n{half}]"));
            let text: String = lines.iter().flat_map(|line| &line.pieces).map(|(_, text)| text.as_str()).collect();
            assert!(text.contains("old") && text.contains("NEW") && text.len() < 2_000, "{filler}: {text}");
        }
    }
}
