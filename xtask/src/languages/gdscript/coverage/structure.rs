//! Finds a script's decisions and functions, and the counter that tells of each.

use super::instrument::counted_line;
use crate::host::godot::syntax::{Edit, Node, Script, children, line, statements};

/// Counters below this one stand for the line of that number.
const FIRST_OWN_COUNTER: usize = 1 << 19;

/// Counters are numbered within the script.
#[derive(Default)]
pub struct Structure {
    /// The line of each decision, and a counter for each of its branches.
    pub decisions: Vec<(u32, Vec<usize>)>,
    /// The line and the name of each function, and the counter of its first statement.
    pub functions: Vec<(u32, String, usize)>,
}

impl Structure {
    /// Also gives the edits that count each condition. `base` is added to the counters' numbers in the edits.
    pub fn of(script: &Script, base: usize) -> (Structure, Vec<Edit>) {
        let (mut structure, mut edits) = (Structure::default(), Vec::new());
        for node in script.nodes() {
            if let Some(condition) = condition_of(script, node) {
                let counter = FIRST_OWN_COUNTER + 2 * structure.decisions.len();
                let (if_true, if_false) = (base + counter, base + counter + 1);
                let (start, end) = (condition.start_byte(), condition.end_byte());
                let counters = format!("GdextestCoverage.reaches({if_true}) or GdextestCoverage.misses({if_false})");
                edits.extend([(start..start, " ((".into()), (end..end, format!(") and {counters})"))]);
                structure.decisions.push((line(condition), vec![counter, counter + 1]));
            } else if node.kind() == "match_statement" {
                let sections = children(node).into_iter().filter(|child| child.kind() == "pattern_section");
                structure.decisions.push((line(node), sections.filter_map(entry_counter).collect()));
            } else if matches!(node.kind(), "function_definition" | "accessor") {
                structure
                    .functions
                    .extend(entry_counter(node).map(|counter| (line(node), name(script, node), counter)));
            }
        }
        (structure, edits)
    }
}

fn condition_of<'t>(script: &Script, node: Node<'t>) -> Option<Node<'t>> {
    match node.kind() {
        // `while true` decides nothing.
        "if_statement" | "elif_clause" | "while_statement" => {
            node.child_by_field_name("condition").filter(|condition| script.text(*condition) != "true")
        }
        "conditional_expression" if is_evaluated_in_function(node) => node.named_child(1),
        _ => None,
    }
}

/// Elsewhere an expression may have to be constant.
fn is_evaluated_in_function(node: Node) -> bool {
    let mut kinds = std::iter::successors(Some(node), Node::parent).map(|above| above.kind());
    let place = kinds.find(|kind| ["body", "const_statement", "pattern", "annotation", "parameters"].contains(kind));
    place == Some("body")
}

/// The counter that goes up whenever the body of `node` is entered.
fn entry_counter(node: Node) -> Option<usize> {
    let (first, _) = *statements(node.child_by_field_name("body")?).first()?;
    Some(counted_line(first)? as usize)
}

/// Such as `Inner.move`, or `speed.set` for an accessor.
fn name(script: &Script, function: Node) -> String {
    let part = |node: Node| match node.kind() {
        "accessor" => node.first_child().map(|keyword| script.text(keyword)),
        "function_definition" | "variable_statement" | "class_definition" => script.field_text(node, "name"),
        _ => None,
    };
    let mut parts: Vec<_> = std::iter::successors(Some(function), Node::parent).filter_map(part).collect();
    parts.reverse();
    parts.join(".")
}
