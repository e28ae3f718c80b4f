//! Lets the run notice a test that ends before a helper of its own has made its checks.

use std::collections::HashSet;

use tree_sitter::Node;

use super::outline::Role;
use super::syntax::{Edit, Script, descendants};

/// Wraps each statement in a test that calls, without `await`, a function of this script that waits and checks.
pub fn edits(script: &Script) -> Vec<Edit> {
    let functions: Vec<(&str, Node)> = script
        .sound_nodes()
        .filter(|node| node.kind() == "function_definition")
        .filter_map(|function| Some((script.field_text(function, "name")?, function)))
        .collect();
    let checking = checking_functions(script, &functions);
    let late: HashSet<&str> = functions
        .iter()
        .filter(|(name, body)| checking.contains(name) && awaits(*body))
        .map(|(name, _)| *name)
        .collect();
    let is_late = |call: &Node| callee(script, *call).is_some_and(|name| late.contains(name)) && !awaits(*call);
    let tests = functions.iter().filter(|(name, _)| matches!(Role::of(name), Some(Role::Test | Role::Focused)));
    tests
        .flat_map(|(_, test)| descendants(*test).filter(|node| node.kind() == "expression_statement"))
        .filter_map(|statement| statement.named_child(0).filter(|call| call.kind() == "call").filter(is_late))
        .flat_map(|call| {
            let (start, end) = (call.start_byte(), call.end_byte());
            [(start..start, "Gdt._unawaited(func() -> void: await ".into()), (end..end, ")".into())]
        })
        .collect()
}

/// The names of those that make an assertion, themselves or through one another.
fn checking_functions<'a>(script: &Script, functions: &[(&'a str, Node)]) -> HashSet<&'a str> {
    let mut checking = HashSet::new();
    loop {
        let is_check = |name: &str| {
            name.starts_with("assert") || name.starts_with("expect") || name == "fail" || checking.contains(name)
        };
        let checks = |function: Node| descendants(function).filter_map(|node| callee(script, node)).any(is_check);
        let unknown = functions.iter().filter(|(name, _)| !checking.contains(name));
        let found: Vec<&str> = unknown.filter(|(_, function)| checks(*function)).map(|(name, _)| *name).collect();
        if found.is_empty() {
            return checking;
        }
        checking.extend(found);
    }
}

fn callee<'a>(script: &Script<'a>, node: Node) -> Option<&'a str> {
    matches!(node.kind(), "call" | "attribute_call")
        .then(|| node.named_child(0))
        .flatten()
        .map(|name| script.text(name))
}

fn awaits(node: Node) -> bool {
    descendants(node).any(|inner| inner.kind() == "await")
}
