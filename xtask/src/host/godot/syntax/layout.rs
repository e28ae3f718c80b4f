//! Hands out tokens, and between them the line breaks and changes of indentation that count.
//!
//! They do not count inside brackets, except in a lambda there. Only the parser knows where that is, so it says.

use super::tokens::{END, Token};

pub const NEWLINE: &str = "newline";
pub const INDENT: &str = "indent";
pub const DEDENT: &str = "dedent";

#[derive(Default)]
pub struct Layout {
    pub tokens: Vec<Token>,
    /// The index of the next of `tokens` to hand out.
    pub next: usize,
    pub ignores_lines: bool,
    /// The widths of the open blocks.
    pub indents: Vec<u32>,
    /// Whether the space before the next token has been looked at.
    is_past_gap: bool,
    /// The indents still to hand out. Negative for dedents.
    pending: i32,
}

impl Layout {
    pub fn new(tokens: Vec<Token>) -> Layout {
        Layout { tokens, is_past_gap: true, ..Layout::default() }
    }

    /// A break or an indent has the position of the token that follows it.
    pub fn scan(&mut self) -> Token {
        let token = self.tokens[self.next];
        if !std::mem::replace(&mut self.is_past_gap, true)
            && !self.ignores_lines
            && let Some(width) = token.indent
        {
            self.indent_to(width);
            return Token { kind: NEWLINE, ..token };
        }
        if self.pending != 0 {
            let kind = if self.pending > 0 { INDENT } else { DEDENT };
            self.pending -= self.pending.signum();
            return Token { kind, ..token };
        }
        if token.kind != END {
            self.next += 1;
            self.is_past_gap = false;
        }
        token
    }

    fn indent_to(&mut self, width: u32) {
        while self.indents.pop_if(|open| *open > width).is_some() {
            self.pending -= 1;
        }
        if width > self.indents.last().copied().unwrap_or(0) {
            self.indents.push(width);
            // A line between two levels only closes blocks.
            if self.pending == 0 {
                self.pending = 1;
            }
        }
    }

    /// Goes on before the token at `index`, outside all brackets, with these blocks open.
    pub fn restart(&mut self, index: usize, indents: Vec<u32>) {
        *self = Layout { tokens: std::mem::take(&mut self.tokens), next: index, indents, ..Layout::default() };
    }
}
