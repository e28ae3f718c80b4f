//! Spells what the engine accepts and the grammar does not in a way that it does. Offsets and lines stay the same.

const STANDALONE_ANNOTATIONS: [&str; 5] =
    ["@warning_ignore_start", "@warning_ignore_restore", "@export_category", "@export_group", "@export_subgroup"];

pub fn masked(source: &str) -> Vec<u8> {
    // The grammar knows only ASCII names.
    let mut masked: Vec<u8> = source.bytes().map(|byte| if byte.is_ascii() { byte } else { b'_' }).collect();
    masked.push(b'\n');
    let mut at = 0;
    // Where the last token ended.
    let mut last_end = 0;
    while let Some(&byte) = source.as_bytes().get(at) {
        let line_end = || source[at..].find(['\r', '\n']).map_or(source.len(), |length| at + length);
        let last = masked[..last_end].last().copied();
        match byte {
            b'"' | b'\'' => at = string_end(source.as_bytes(), at) - 1,
            // The grammar trips over the indentation of comments, and over regions between members.
            b'#' => {
                let end = line_end();
                masked[at..end].fill(b' ');
                // A continued line goes on past comments.
                if last == Some(b'\\') {
                    masked[end - 1] = b'\\';
                }
                at = end;
                continue;
            }
            b'@' if stands_alone(&source[..at], &source[at..]) => {
                let end = line_end();
                masked[at..end].fill(b' ');
                at = end;
                continue;
            }
            // A dictionary's `"key" = value`.
            b'=' if matches!(last, Some(b'"' | b'\'')) && masked[at + 1] != b'=' => masked[at] = b':',
            b'a' if masked[at..].starts_with(b"await func(") => masked[at..at + "await".len()].fill(b' '),
            _ => {}
        }
        at += 1;
        if !byte.is_ascii_whitespace() {
            last_end = at;
        }
    }
    masked
}

/// Just past the string that opens at `start`.
fn string_end(source: &[u8], start: usize) -> usize {
    let quotes = [source[start]; 3];
    let closing = if source[start..].starts_with(&quotes) { &quotes[..] } else { &quotes[..1] };
    let mut at = start + closing.len();
    while at < source.len() && !source[at..].starts_with(closing) {
        at += if source[at] == b'\\' { 2 } else { 1 };
    }
    source.len().min(at + closing.len())
}

/// Whether an annotation has an indented line to itself, and nothing that the grammar could attach it to.
fn stands_alone(before: &str, from_annotation: &str) -> bool {
    let (line, rest) = from_annotation.split_once('\n').unwrap_or_default();
    let is_indented = before.trim_end_matches(['\t', ' ']).ends_with('\n') && !before.ends_with('\n');
    let is_alone = line.split_once(')').is_some_and(|(_, after)| after.trim().is_empty());
    let is_loose = STANDALONE_ANNOTATIONS.iter().any(|name| line.starts_with(name))
        || ["signal ", "enum "].iter().any(|keyword| rest.trim_start().starts_with(keyword));
    is_indented && is_alone && is_loose
}
