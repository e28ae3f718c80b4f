//! A parsed script, and small helpers for its tree.

use std::cell::RefCell;
use std::ops::Range;

use anyhow::{Context, Result};
use camino::Utf8Path;
pub use tree_sitter::Node;
use tree_sitter::{Parser, Tree};

use super::mask::masked;

thread_local! {
    static PARSER: RefCell<Parser> = {
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_gdscript::LANGUAGE.into()).expect("the grammar suits the runtime");
        RefCell::new(parser)
    };
}

const MEMBER_KINDS: [&str; 5] =
    ["function_definition", "constructor_definition", "variable_statement", "const_statement", "enum_definition"];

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
        let masked = masked(source);
        let tree = PARSER.with_borrow_mut(|parser| parser.parse(&masked, None)).expect("nothing cancels the parser");
        Script { source, tree }
    }

    pub fn root(&self) -> Node<'_> {
        self.tree.root_node()
    }

    /// The nodes of the members that parsed without an error, which are safe to edit. The grammar misreads a few
    /// things that the engine accepts, and one of them should not spoil a whole file.
    pub fn sound_nodes(&self) -> impl Iterator<Item = Node<'_>> {
        let holds_members = |node: Node| matches!(node.kind(), "source" | "ERROR" | "class_definition" | "class_body");
        descendants_where(self.root(), holds_members)
            .filter(|node| MEMBER_KINDS.contains(&node.kind()) && !node.has_error())
            .flat_map(descendants)
    }

    /// About where the grammar first lost its way.
    pub fn first_error_line(&self) -> Option<u32> {
        let root = Some(self.root()).filter(Node::has_error);
        std::iter::successors(root, |node| node.children(&mut node.walk()).find(Node::has_error)).last().map(line)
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

/// The statements of a block, each with the offset at which another may be put before it: that of its annotations.
pub fn statements(block: Node) -> Vec<(Node, usize)> {
    let mut annotated_from = None;
    let mut statements = Vec::new();
    for statement in children(block) {
        let start = annotated_from.take().unwrap_or(statement.start_byte());
        if statement.kind() == "annotation" {
            annotated_from = Some(start);
        } else if !is_block_comment(statement) {
            statements.push((statement, start));
        }
    }
    statements
}

fn is_block_comment(statement: Node) -> bool {
    statement.kind() == "expression_statement" && statement.named_child(0).is_some_and(|only| only.kind() == "string")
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_the_engine_accepts_parses() {
        for source in [
            "var größe = {\"a\" = 1, 'b'=\"a\" == \"=\"}",
            "class A:\n\t@warning_ignore(\"unused_signal\")\n\tsignal s\n\t@export_group(\"g\")\n\tconst B = 1",
            "class A:\n\t#region r\n\tvar a\n\t#endregion",
            "func f():\n\tg() \\\r\n\t\t# it's \"odd\r\n\t\t.h('#', \"\"\"\n# \"\"\")",
            "func f():\n\tmatch 1:\n\t\t\t\t# deep\n\t\t1:\n\t\t\tpass\n# shallow\n\t\t2: pass",
            "func f():\n\tg(await func(): pass)",
        ] {
            assert_eq!(Script::parse(source).first_error_line(), None, "{source}");
        }
    }

    #[test]
    fn an_error_spoils_only_its_own_function() {
        let script = Script::parse("func a():\n\tpass\nfunc b():\n\treturn 1 +* 2\nfunc c():\n\tpass\n");
        let names = script.sound_nodes().filter(|node| node.kind() == "name").map(|name| script.text(name));
        assert_eq!((names.collect::<Vec<_>>(), script.first_error_line()), (vec!["a", "c"], Some(4)));
    }
}
