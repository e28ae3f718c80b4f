//! The parser's state, and the steps that its rules are made of.
//!
//! It accepts all that the engine does, and ends blocks and lambdas at the same places. It also accepts some things
//! that the engine refuses, since the engine judges every script that runs.

use super::layout::{DEDENT, INDENT, Layout, NEWLINE};
use super::tokens::{END, Token, tokens};
use super::tree::{Mark, Tree};

/// Of blocks and expressions inside one another. Without a limit the stack could overflow.
const MAX_DEPTH: usize = 400;

/// No rule allows the current token.
pub struct Stuck;
pub type Parsed = Result<(), Stuck>;
pub type Rule<'a> = fn(&mut Parser<'a>) -> Parsed;

pub struct Parser<'a> {
    source: &'a str,
    pub layout: Layout,
    pub current: Token,
    /// The kind of the token before it.
    pub previous: &'static str,
    pub tree: Tree,
    pub depth: usize,
    pub is_in_lambda: bool,
    /// A lambda ends at the first token that cannot continue it. That also ends the statement around it.
    pub has_lambda_ended: bool,
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a str) -> Parser<'a> {
        let mut layout = Layout::new(tokens(source));
        let (current, tree) = (layout.scan(), Tree::default());
        Parser {
            source,
            layout,
            current,
            previous: NEWLINE,
            tree,
            depth: 0,
            is_in_lambda: false,
            has_lambda_ended: false,
        }
    }

    pub fn at(&self, kind: &str) -> bool {
        self.current.kind == kind
    }

    /// For the words that are keywords only in some places.
    pub fn at_word(&self, word: &str) -> bool {
        self.at("identifier") && self.text_of(self.current) == word
    }

    pub fn text_of(&self, token: Token) -> &'a str {
        &self.source[token.start..token.end]
    }

    pub fn at_layout(&self) -> bool {
        matches!(self.current.kind, NEWLINE | INDENT | DEDENT)
    }

    /// Goes to the next token, and leaves this one out of the tree.
    pub fn advance(&mut self) {
        self.has_lambda_ended = false;
        self.previous = self.current.kind;
        self.current = self.layout.scan();
    }

    pub fn skip(&mut self, kind: &str) -> bool {
        let is_there = self.at(kind);
        if is_there {
            self.advance();
        }
        is_there
    }

    /// Adds the current token to the tree as a node of this kind.
    pub fn take_as(&mut self, kind: &'static str) {
        self.tree.leaf(Token { kind, ..self.current });
        self.advance();
    }

    pub fn take(&mut self) {
        self.take_as(self.current.kind);
    }

    pub fn accept(&mut self, kind: &str) -> bool {
        let is_there = self.at(kind);
        if is_there {
            self.take();
        }
        is_there
    }

    pub fn expect(&mut self, kind: &str) -> Parsed {
        require(self.accept(kind))
    }

    /// The name that a declaration gives.
    pub fn name(&mut self) -> Parsed {
        require(self.at("identifier"))?;
        self.take_as("name");
        self.tree.label("name");
        Ok(())
    }

    pub fn node(&mut self, kind: &'static str, rule: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        self.node_from(self.tree.mark(), kind, rule)
    }

    /// A node that begins with what was added since `mark`.
    pub fn node_from(&mut self, mark: Mark, kind: &'static str, rule: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        rule(self)?;
        self.tree.wrap(mark, kind);
        Ok(())
    }

    pub fn field(&mut self, field: &'static str, rule: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        rule(self)?;
        self.tree.label(field);
        Ok(())
    }

    pub fn nested(&mut self, rule: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        require(self.depth < MAX_DEPTH)?;
        self.depth += 1;
        rule(self)?;
        self.depth -= 1;
        Ok(())
    }

    /// Items between brackets, with commas between them and perhaps after the last.
    pub fn list(&mut self, kind: &'static str, [open, close]: [&str; 2], item: Rule<'a>) -> Parsed {
        let mark = self.tree.mark();
        require(self.at(open))?;
        let outer = std::mem::replace(&mut self.layout.ignores_lines, true);
        self.take();
        while !self.at(close) {
            item(self)?;
            if !self.accept(",") {
                break;
            }
        }
        self.layout.ignores_lines = outer;
        self.node_from(mark, kind, |parser| parser.expect(close))
    }

    pub fn end_statement(&mut self) -> Parsed {
        let mut has_ended = self.at(END);
        while self.skip(NEWLINE) || self.skip(";") {
            has_ended = true;
        }
        if has_ended || std::mem::take(&mut self.has_lambda_ended) {
            return Ok(());
        }
        self.has_lambda_ended = self.is_in_lambda;
        require(self.is_in_lambda)
    }
}

pub fn require(condition: bool) -> Parsed {
    if condition { Ok(()) } else { Err(Stuck) }
}
