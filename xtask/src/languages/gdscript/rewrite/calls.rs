//! Who calls whom in the scripts that tests use, as far as their text tells.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::host::godot::syntax::{Node, Script, children, descendants, descendants_where};
use crate::host::godot::{Header, resolve_path};

const SELF: &str = "self";

pub struct Call {
    /// The name or path that the expression before the dot starts with.
    receiver: String,
    name: String,
    end: usize,
}

/// A function, or a lambda under the name of its variable.
struct Routine {
    name: String,
    /// Where the name means this routine.
    scope: Range<usize>,
    calls: Vec<Call>,
}

pub struct Summary {
    /// Its `res://` path, and its class name and `uid://` if it has them.
    names: Vec<String>,
    /// The names and paths that each name is given somewhere in the script. `self` has the bases.
    bindings: HashMap<String, Vec<String>>,
    routines: Vec<Routine>,
    waits: bool,
}

impl Summary {
    pub fn of(script: &Script, path: &str, uid: Option<String>) -> Summary {
        let reader = Reader { script, path };
        let names = [Some(path.to_owned()), Header::of(script).class_name, uid].into_iter().flatten().collect();
        let waits = script.source.contains("await") || script.root().has_error();
        let mut summary = Summary { names, bindings: HashMap::new(), routines: Vec::new(), waits };
        for node in descendants(script.root()) {
            let field = |name: &str| node.child_by_field_name(name);
            let (name, values) = match node.kind() {
                "extends_statement" => (Some(SELF), [node.named_child(0), None]),
                "variable_statement" | "const_statement" => {
                    (script.field_text(node, "name"), [field("type"), field("value")])
                }
                "assignment" => (script.field_text(node, "left"), [field("right"), None]),
                "typed_parameter" => (node.named_child(0).map(|name| script.text(name)), [field("type"), None]),
                "function_definition" => (script.field_text(node, "name"), [field("return_type"), None]),
                "class_definition" => (script.field_text(node, "name"), [None, None]),
                _ => continue,
            };
            let Some(name) = name.map(|name| name.trim_start_matches("self.")) else { continue };
            let bound = summary.bindings.entry(name.into()).or_default();
            bound.extend(values.into_iter().flatten().map(|value| reader.origin(value)));
            if node.kind() == "class_definition" {
                bound.push(SELF.to_owned());
            } else if node.kind() == "function_definition" {
                summary.routines.push(reader.routine(name, node, 0..usize::MAX));
            } else if let Some(lambda) = values.into_iter().flatten().find(|value| value.kind() == "lambda") {
                let block = node.parent().filter(|block| node.kind() == "variable_statement" && block.kind() == "body");
                let scope = block.map_or(0..usize::MAX, |block| block.start_byte()..block.end_byte() + 1);
                summary.routines.push(reader.routine(name, lambda, scope));
            }
        }
        summary
    }

    /// The `res://` path, if anything in the script waits, or may because it cannot be read.
    pub fn path_if_waiting(&self) -> Option<&str> {
        if self.waits { Some(&self.names[0]) } else { None }
    }

    /// Whether one of `calls`, made in this script, is a check or leads to one.
    pub fn reaches_a_check(&self, calls: &[Call], helpers: &[Summary]) -> bool {
        let mut pending: Vec<_> = calls.iter().map(|call| (self, call)).collect();
        let mut seen = HashSet::new();
        while let Some((caller, call)) = pending.pop() {
            if call.name.starts_with("assert") || call.name.starts_with("expect") || call.name == "fail" {
                return true;
            }
            for (owner, routine) in caller.callees(call, helpers) {
                if seen.insert(std::ptr::from_ref(routine)) {
                    pending.extend(routine.calls.iter().map(|call| (owner, call)));
                }
            }
        }
        false
    }

    fn callees<'a>(&'a self, call: &'a Call, helpers: &'a [Summary]) -> Vec<(&'a Summary, &'a Routine)> {
        let is_called = |routine: &&Routine| routine.name == call.name && routine.scope.contains(&call.end);
        let owners = self.scripts_behind(&call.receiver, helpers).into_iter();
        owners.flat_map(|owner| owner.routines.iter().filter(is_called).map(move |found| (owner, found))).collect()
    }

    /// The scripts that `name` may stand for, or be an instance of, with their bases.
    fn scripts_behind<'a>(&'a self, name: &'a str, helpers: &'a [Summary]) -> Vec<&'a Summary> {
        let mut scripts = Vec::new();
        let mut seen = HashSet::new();
        let mut pending = vec![(self, name)];
        while let Some((script, name)) = pending.pop() {
            if !seen.insert((&script.names[0], name)) {
                continue;
            }
            let named = |name: &str| helpers.iter().find(|helper| helper.names.iter().any(|own| own == name));
            if name == SELF {
                scripts.push(script);
            }
            if let Some(values) = script.bindings.get(name) {
                pending.extend(values.iter().map(|value| (script, value.as_str())));
            } else if let Some(helper) = named(name) {
                pending.push((helper, SELF));
            } else {
                let bases = script.bindings.get(SELF).into_iter().flatten().filter_map(|base| named(base));
                pending.extend(bases.map(|base| (base, name)));
            }
        }
        scripts
    }
}

pub struct Reader<'a> {
    pub script: &'a Script<'a>,
    pub path: &'a str,
}

impl Reader<'_> {
    /// The calls of a function or lambda that may be made after it has waited.
    pub fn late_calls(&self, routine: Node) -> Vec<Call> {
        let waits = |node: &Node| match node.kind() {
            "for_statement" | "while_statement" => own_nodes(*node).any(|inner| inner.kind() == "await"),
            kind => kind == "await",
        };
        let Some(first_wait) = own_nodes(routine).find(waits) else { return Vec::new() };
        let mut calls = self.calls_in(routine);
        calls.retain(|call| call.end > first_wait.start_byte());
        // One that fails whenever its wait ends is a watchdog, which is meant to wait for ever.
        let last = routine.child_by_field_name("body").and_then(|body| children(body).pop());
        if let Some(last) = last.filter(|last| last.kind() == "expression_statement") {
            calls.retain(|call| call.name != "fail" || call.end != last.end_byte() || has_early_exit(routine));
        }
        calls
    }

    fn routine(&self, name: &str, definition: Node, scope: Range<usize>) -> Routine {
        Routine { name: name.into(), scope, calls: self.calls_in(definition) }
    }

    fn calls_in(&self, routine: Node) -> Vec<Call> {
        descendants(routine).flat_map(|node| self.calls(node)).collect()
    }

    /// The calls of `f()`, or of a chain `a.f().g()`.
    fn calls(&self, node: Node) -> Vec<Call> {
        let parts = match node.kind() {
            "call" => vec![node],
            "attribute" => children(node),
            _ => return Vec::new(),
        };
        let name_of = |part: Node| self.script.text(part.named_child(0).unwrap_or(part));
        let call_at = |index: usize| {
            // `f.bind(1).call()` calls `f`.
            let is_indirect = index > 0 && matches!(name_of(parts[index]), "call" | "callv");
            let callable = (0..index).rfind(|&at| !matches!(name_of(parts[at]), "bind" | "bindv"));
            let callee = if is_indirect { callable.unwrap_or(index) } else { index };
            Call {
                receiver: if callee == 0 { SELF.into() } else { self.origin_of_chain(&parts[..callee]) },
                name: name_of(parts[callee]).into(),
                end: parts[index].end_byte(),
            }
        };
        (0..parts.len())
            .filter(|&index| matches!(parts[index].kind(), "call" | "attribute_call"))
            .map(call_at)
            .collect()
    }

    /// The name or script path that an expression or a type starts with.
    fn origin(&self, node: Node) -> String {
        let first = node.named_child(0);
        let loads =
            node.kind() == "call" && first.is_some_and(|name| matches!(self.script.text(name), "preload" | "load"));
        let written = if loads || node.kind() == "string" { self.script.first_string(node) } else { None };
        match written {
            Some(uid) if uid.starts_with("uid://") => uid.into(),
            Some(path) => format!("res://{}", resolve_path(path, crate::model::paths::file_of(self.path))),
            None if node.kind() == "attribute" => self.origin_of_chain(&children(node)),
            None => first.map_or_else(|| self.script.text(node).into(), |first| self.origin(first)),
        }
    }

    fn origin_of_chain(&self, parts: &[Node]) -> String {
        let first = parts.iter().find(|part| self.script.text(**part) != SELF);
        first.map_or_else(|| SELF.into(), |first| self.origin(*first))
    }
}

/// `node` and what is in it, without the insides of further lambdas.
pub fn own_nodes(node: Node) -> impl Iterator<Item = Node> {
    descendants_where(node, move |inner| inner == node || inner.kind() != "lambda")
}

fn has_early_exit(routine: Node) -> bool {
    own_nodes(routine).any(|node| node.kind() == "return_statement")
}
