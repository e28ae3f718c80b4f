//! Puts a counter on each line where a statement of a function starts. No line moves.

use std::collections::BTreeMap;

use crate::host::godot::syntax::{Edit, Node, line, statements};

/// The place of one line's counter.
pub struct Probe<'t> {
    statement: Node<'t>,
    /// Before the statement's annotations, which would otherwise apply to the counter.
    start: usize,
}

/// The probes for the blocks among `nodes`, by line. Of several statements on a line, the first counts.
pub fn probes<'t>(nodes: impl Iterator<Item = Node<'t>>) -> BTreeMap<u32, Probe<'t>> {
    let mut all = Vec::new();
    for node in nodes {
        match node.kind() {
            "elif_clause" => all.push(Probe { statement: node, start: node.start_byte() }),
            "body" => all.extend(statements(node).into_iter().map(|(statement, start)| Probe { statement, start })),
            _ => {}
        }
    }
    all.sort_by_key(|probe| std::cmp::Reverse(probe.start));
    all.into_iter().map(|probe| (probe.line(), probe)).collect()
}

/// The line whose counter goes up before `node` is evaluated. None outside functions.
pub fn counted_line(node: Node) -> Option<u32> {
    let is_statement =
        |node: &Node| node.kind() == "elif_clause" || node.parent().is_some_and(|parent| parent.kind() == "body");
    let statement = std::iter::successors(Some(node), Node::parent).find(is_statement)?;
    Some(Probe { statement, start: 0 }.line())
}

impl Probe<'_> {
    pub fn edits(&self, counter: usize) -> Vec<Edit> {
        let insert = |at: usize, text: String| (at..at, text);
        match self.statement.child_by_field_name("condition") {
            Some(condition) if self.statement.kind() == "elif_clause" => vec![
                insert(condition.start_byte(), format!(" GdextestCoverage.reaches({counter}) and (")),
                insert(condition.end_byte(), ")".into()),
            ],
            _ => vec![insert(self.start, format!("GdextestCoverage.hit({counter}); "))],
        }
    }

    fn line(&self) -> u32 {
        line(self.statement.child_by_field_name("name").unwrap_or(self.statement))
    }
}
