//! A parsed script, and small helpers for its tree.

mod expressions;
mod layout;
mod members;
mod parser;
mod statements;
mod tokens;
mod tree;

use std::ops::Range;

use anyhow::{Context, Result};
use camino::Utf8Path;

pub use self::tree::Node;
use self::tree::Tree;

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
        Script { source, tree: members::parse(source) }
    }

    pub fn root(&self) -> Node<'_> {
        self.tree.root()
    }

    /// Every node, in source order. A member that could not be read has none but an error.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        descendants(self.root())
    }

    /// The stretches of text that could not be read. The line of each is where the parser got stuck.
    pub fn errors(&self) -> impl Iterator<Item = Node<'_>> {
        descendants_where(self.root(), |node| node.has_error()).filter(Node::is_error)
    }

    pub fn first_error_line(&self) -> Option<u32> {
        self.errors().next().map(line)
    }

    pub fn text(&self, node: Node) -> &'a str {
        &self.source[node.byte_range()]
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
    node.line()
}

/// Without keywords and signs.
pub fn children(node: Node) -> Vec<Node> {
    node.all_children().filter(Node::is_named).collect()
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
    std::iter::successors(Some(node), move |&current| {
        if let Some(child) = current.first_child()
            && enter(current)
        {
            return Some(child);
        }
        let mut upwards = std::iter::successors(Some(current), Node::parent).take_while(|above| *above != node);
        upwards.find_map(|above| above.next_sibling())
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
            "func f():\n\tg(func(n): if n: h(n), func(): for i in 2: while i: return)",
            "func f():\n\tmatch a:\n\t\t1: if a: b\n\t\t[var x, ..], {'k', 'j': _, ..} when x: pass\n\t\tpass",
            "var a = [$%'B', $/root/%C/\"d\", %class/in, 1 % 2, 1.e-3, 0xE+1, r'\\'']",
            "@tool extends 'a.gd'.B\n@abstract class C:\n\t@abstract func f() -> int;\n\t@x('y') signal s\nenum {}",
            "var remote\nvar export: get = a, set = b\nvar c: int:\n\tget(): return 1\n\tset(v): pass",
            "func f(master, ...rest: Array):\n\tmaster.match('a').class = func(): pass\n\tif master: pass;\n",
        ] {
            assert_eq!(Script::parse(source).first_error_line(), None, "{source}");
        }
    }

    /// With brackets around each node of several parts.
    fn bracketed(script: &Script, node: Node) -> String {
        match &node.all_children().map(|child| bracketed(script, child)).collect::<Vec<_>>()[..] {
            [] => script.text(node).into(),
            [only] => only.clone(),
            parts => format!("<{}>", parts.join(" ")),
        }
    }

    #[test]
    fn operators_bind_and_lambdas_end_as_in_the_engine() {
        for (body, expected) in [
            ("not a == b and c", "<<not <a == b>> and c>"),
            ("a - b - -c ** d", "<<a - b> - <- <c ** d>>>"),
            ("await a.b + c is not D", "<<await <a . b>> + <c is not D>>"),
            ("a if b else c if d else e as F", "<<a if b else <c if d else e>> as F>"),
            ("a = func(): b\n\t-c", "<<a = <func <( )> : b>> <- c>>"),
            ("[func(): if a: b; c, d]", "<[ <func <( )> : <if a : <b c>>> , d ]>"),
            ("[func():\n\t\ta\n\t\tb\n\t]\n\tc", "<<[ <func <( )> : <a b>> ]> c>"),
        ] {
            let source = format!("func f():\n\t{body}");
            let script = Script::parse(&source);
            assert_eq!(bracketed(&script, script.nodes().find(|node| node.kind() == "body").unwrap()), expected);
        }
    }

    #[test]
    fn no_jumble_of_tokens_upsets_it() {
        let pieces: Vec<_> =
            "func f():|func():|class A:|\n|\n\t|\n\t\t|var a|if a:|match a:|assert(a)|await a|(|)|[|]|,|:|;|\
            =|.|@a|$|%|get|'|\\|#|é|1| "
                .split('|')
                .collect();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let source: String = (0..random.usize(..16)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            crate::languages::gdscript::fuzz::script(source.as_bytes());
        }
    }

    #[test]
    fn an_error_spoils_only_its_own_function() {
        for mistake in ["return 1 +* 2", "g(1,", "if a", &"(".repeat(100_000)] {
            let source = format!("func a():\n\tpass\nfunc b():\n\t{mistake}\nfunc c():\n\tpass\n");
            let script = Script::parse(&source);
            let functions = children(script.root()).into_iter();
            let found: Vec<_> = functions.map(|it| (script.field_text(it, "name").unwrap(), it.has_error())).collect();
            assert_eq!(found, [("a", false), ("b", true), ("c", false)]);
            assert_eq!(script.first_error_line(), Some(4));
        }
    }
}
