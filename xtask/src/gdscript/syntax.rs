//! A parsed script, and small helpers for its tree.

use std::cell::RefCell;
use std::ops::Range;

use anyhow::{Context, Result};
use camino::Utf8Path;
use tree_sitter::{Node, Parser, Tree};

thread_local! {
    static PARSER: RefCell<Parser> = {
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_gdscript::LANGUAGE.into()).expect("the grammar suits the runtime");
        RefCell::new(parser)
    };
}

/// Replaces a range of the source with other text.
pub type Edit = (Range<usize>, String);

/// A script's text. Invalid UTF-8, which the engine refuses, becomes U+FFFD.
pub fn read_source(path: &Utf8Path) -> Result<String> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {path}"))?;
    Ok(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned())
}

/// The text of a script that may be rewritten: one that the engine refuses has to stay as it is.
pub fn read_rewritable(path: &Utf8Path) -> Option<String> {
    Some(std::fs::read_to_string(path).ok()?.trim_start_matches('\u{feff}').to_owned())
}

pub struct Script<'a> {
    pub source: &'a str,
    tree: Tree,
}

impl<'a> Script<'a> {
    pub fn parse(source: &'a str) -> Script<'a> {
        // The grammar knows only ASCII names, and `#region` only where a statement may stand. Offsets stay the same.
        let without_regions = source.replace("#region", "# egion").replace("#endregion", "# ndregion");
        let mut masked: Vec<u8> =
            without_regions.bytes().map(|byte| if byte.is_ascii() { byte } else { b'_' }).collect();
        masked.push(b'\n');
        let tree = PARSER.with_borrow_mut(|parser| parser.parse(&masked, None)).expect("nothing cancels the parser");
        Script { source, tree }
    }

    pub fn root(&self) -> Node<'_> {
        self.tree.root_node()
    }

    pub fn text(&self, node: Node) -> &'a str {
        self.source.get(node.start_byte()..node.end_byte().min(self.source.len())).unwrap_or_default()
    }

    pub fn field_text(&self, node: Node, field: &str) -> Option<&'a str> {
        node.child_by_field_name(field).map(|child| self.text(child))
    }

    /// What stands between the quotes of the first string in `node`.
    pub fn first_string(&self, node: Node) -> Option<&'a str> {
        let string = descendants(node).find(|inner| inner.kind() == "string")?;
        Some(self.text(string).trim_start_matches('r').trim_matches(['"', '\'']))
    }

    /// The source with `edits`, which must not overlap. Insertions at one place keep their order.
    pub fn edited(&self, mut edits: Vec<Edit>) -> String {
        edits.sort_by_key(|(range, _)| (range.start, range.end));
        let mut text = String::with_capacity(self.source.len() * 2);
        let mut copied = 0;
        for (range, replacement) in edits {
            text += &self.source[copied..range.start];
            text += &replacement;
            copied = range.end;
        }
        text + &self.source[copied..]
    }
}

/// Counts from 1.
pub fn line(node: Node) -> u32 {
    node.start_position().row as u32 + 1
}

/// The named children, without comments.
pub fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra() || child.is_error()).collect()
}

/// `node` and all that is in it, in source order.
pub fn descendants(node: Node) -> impl Iterator<Item = Node> {
    descendants_where(node, |_| true)
}

/// Like `descendants`, but goes only into the nodes that `enter` accepts.
pub fn descendants_where<'t>(node: Node<'t>, enter: impl Fn(Node) -> bool) -> impl Iterator<Item = Node<'t>> {
    let mut cursor = node.walk();
    std::iter::successors(Some(node), move |current| {
        if !(enter(*current) && cursor.goto_first_child()) {
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return None;
                }
            }
        }
        Some(cursor.node())
    })
}
