//! A script's syntax tree. Keywords and signs are nodes too, whose kind is their text.

use std::iter::successors;
use std::ops::Range;

use super::tokens::{Token, keyword};

/// The kind of a node that stands for text which could not be read. It has no children.
pub const ERROR: &str = "ERROR";

struct Entry {
    kind: &'static str,
    /// What it is to its parent, such as `name` or `body`.
    field: &'static str,
    range: Range<usize>,
    line: u32,
    has_error: bool,
    parent: Option<u32>,
    first_child: Option<u32>,
    next_sibling: Option<u32>,
}

/// It is built from the leaves up: `wrap` makes the nodes added since a `mark` the children of a new one.
#[derive(Default)]
pub struct Tree {
    entries: Vec<Entry>,
    /// The nodes that have no parent yet.
    loose: Vec<u32>,
}

#[derive(Clone, Copy)]
pub struct Mark(usize);

impl Tree {
    pub fn root(&self) -> Node<'_> {
        Node { tree: self, index: self.entries.len() as u32 - 1 }
    }

    pub fn mark(&self) -> Mark {
        Mark(self.loose.len())
    }

    pub fn discard(&mut self, mark: Mark) {
        self.loose.truncate(mark.0);
    }

    pub fn leaf(&mut self, token: Token) {
        self.loose.push(self.entries.len() as u32);
        self.entries.push(Entry {
            kind: token.kind,
            field: "",
            range: token.start..token.end,
            line: token.line,
            has_error: token.kind == ERROR,
            parent: None,
            first_child: None,
            next_sibling: None,
        });
    }

    pub fn wrap(&mut self, mark: Mark, kind: &'static str) {
        // A node without children sits at the end of the one before.
        let (end, line) = self.entries.last().map_or((0, 1), |last| (last.range.end, last.line));
        let index = self.entries.len() as u32;
        self.leaf(Token { kind, start: end, end, line, indent: None });
        let (parent, entries) = self.entries.split_last_mut().expect("one was just added");
        for child in self.loose.drain(mark.0..self.loose.len() - 1).rev() {
            let entry = &mut entries[child as usize];
            entry.parent = Some(index);
            entry.next_sibling = parent.first_child.replace(child);
            (parent.range.start, parent.line) = (entry.range.start, entry.line);
            parent.has_error |= entry.has_error;
        }
    }

    /// Names the field of the node that was added last.
    pub fn label(&mut self, field: &'static str) {
        self.entries.last_mut().expect("a field follows its node").field = field;
    }
}

#[derive(Clone, Copy)]
pub struct Node<'t> {
    tree: &'t Tree,
    index: u32,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.tree, other.tree) && self.index == other.index
    }
}

impl<'t> Node<'t> {
    fn entry(&self) -> &'t Entry {
        &self.tree.entries[self.index as usize]
    }

    fn at(&self, index: Option<u32>) -> Option<Node<'t>> {
        Some(Node { tree: self.tree, index: index? })
    }

    pub fn kind(&self) -> &'static str {
        self.entry().kind
    }

    /// False for keywords and signs.
    pub fn is_named(&self) -> bool {
        let kind = self.kind();
        let is_keyword = keyword(kind).is_some() && !matches!(kind, "true" | "false" | "null");
        kind.starts_with(char::is_alphabetic) && !is_keyword && kind != "keyword"
    }

    pub fn is_error(&self) -> bool {
        self.kind() == ERROR
    }

    pub fn has_error(&self) -> bool {
        self.entry().has_error
    }

    pub fn byte_range(&self) -> Range<usize> {
        self.entry().range.clone()
    }

    pub fn start_byte(&self) -> usize {
        self.entry().range.start
    }

    pub fn end_byte(&self) -> usize {
        self.entry().range.end
    }

    pub(super) fn line(&self) -> u32 {
        self.entry().line
    }

    pub fn parent(&self) -> Option<Node<'t>> {
        self.at(self.entry().parent)
    }

    pub fn first_child(&self) -> Option<Node<'t>> {
        self.at(self.entry().first_child)
    }

    pub fn next_sibling(&self) -> Option<Node<'t>> {
        self.at(self.entry().next_sibling)
    }

    /// With keywords and signs.
    pub fn all_children(&self) -> impl Iterator<Item = Node<'t>> + use<'t> {
        successors(self.first_child(), Node::next_sibling)
    }

    pub fn named_child(&self, index: usize) -> Option<Node<'t>> {
        self.all_children().filter(Node::is_named).nth(index)
    }

    pub fn child_by_field_name(&self, field: &str) -> Option<Node<'t>> {
        self.all_children().find(|child| child.entry().field == field)
    }
}
