//! Reads what an engine prints, in bounded memory, and cuts it at the worker's bells.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read};

/// How much of the start and of the end of one test's output is kept.
const KEPT_BYTES: usize = 32 * 1024;
const LONGEST_LINE: u64 = 64 * 1024;

/// What was printed up to a bell, or up to the end of the output.
#[derive(Debug, PartialEq)]
pub struct Piece {
    pub bell: Option<u64>,
    pub text: String,
}

/// Reads `source` to its end. `echo` gets all of the text, as whole lines, without the bells.
pub fn read(source: impl Read, bell: &str, mut on_piece: impl FnMut(Piece), echo: Option<impl Fn(String)>) {
    let mut source = BufReader::with_capacity(LONGEST_LINE as usize, source);
    let (mut line, mut unechoed, mut kept) = (Vec::new(), Vec::new(), HeadAndTail::default());
    while source.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).is_ok_and(|length| length > 0) {
        let (text, number) = split_bell(&line, bell);
        kept.push(text);
        if let Some(echo) = &echo {
            unechoed.extend_from_slice(text);
            if !unechoed.is_empty() && !unechoed.ends_with(b"\n") {
                unechoed.push(b'\n');
            }
            if !unechoed.is_empty() && (number.is_some() || !source.buffer().contains(&b'\n')) {
                echo(String::from_utf8_lossy(&std::mem::take(&mut unechoed)).into_owned());
            }
        }
        if number.is_some() {
            on_piece(Piece { bell: number, text: std::mem::take(&mut kept).into_text() });
        }
        line.clear();
    }
    on_piece(Piece { bell: None, text: kept.into_text() });
}

fn split_bell<'a>(line: &'a [u8], bell: &str) -> (&'a [u8], Option<u64>) {
    let trimmed = line.trim_ascii_end();
    let digits = trimmed.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    let (rest, number) = trimmed.split_at(trimmed.len() - digits);
    match rest.strip_suffix(bell.as_bytes()) {
        Some(text) => (text, String::from_utf8_lossy(number).parse().ok()),
        None => (line, None),
    }
}

#[derive(Default)]
struct HeadAndTail {
    head: Vec<u8>,
    tail: VecDeque<u8>,
    dropped: usize,
}

impl HeadAndTail {
    fn push(&mut self, bytes: &[u8]) {
        let (head, tail) = bytes.split_at(bytes.len().min(KEPT_BYTES - self.head.len()));
        self.head.extend_from_slice(head);
        self.tail.extend(tail);
        let excess = self.tail.len().saturating_sub(KEPT_BYTES);
        self.tail.drain(..excess);
        self.dropped += excess;
    }

    fn into_text(mut self) -> String {
        if self.dropped > 0 {
            self.head.extend(format!("\n[{} bytes omitted]\n", self.dropped).bytes());
        }
        self.head.extend(self.tail);
        String::from_utf8_lossy(&self.head).into_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pieces(output: &[u8]) -> Vec<(Option<u64>, String)> {
        let mut pieces = Vec::new();
        read(output, "bell:", |piece| pieces.push((piece.bell, piece.text)), None::<fn(String)>);
        pieces
    }

    #[test]
    fn bells_cut_the_output_even_inside_a_line() {
        let expected = [(Some(1), "a 7\nhalf".into()), (Some(2), String::new()), (None, "\u{fffd}end".into())];
        assert_eq!(pieces(b"a 7\nhalfbell:1\nbell:2\r\n\xffend"), expected);
    }

    #[test]
    fn a_flood_keeps_its_start_and_end() {
        let flood = ["first\n", &"x".repeat(1_000_000), "\nlast\nbell:1\n"].concat();
        let (_, text) = &pieces(flood.as_bytes())[0];
        assert!(text.starts_with("first\n") && text.ends_with("\nlast\n") && text.contains("bytes omitted"));
        assert!(text.len() < 3 * KEPT_BYTES);
    }
}
