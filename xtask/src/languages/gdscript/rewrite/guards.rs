//! Finds the functions whose `assert()` a test may expect to fail. There it has to stay an error of the engine.

use std::collections::HashSet;

use crate::host::godot::syntax::{Node, Script};
use crate::model::text::words;

const NAMED_KINDS: [&str; 3] = ["function_definition", "class_definition", "variable_statement"];

/// Holds functions by their names, since that is all that the text of a call tells.
#[derive(Default)]
pub struct Guards {
    /// The functions that expect an error, by themselves or through others.
    expecting: HashSet<String>,
    /// The `expecting` functions, and whatever they may call.
    reached: HashSet<String>,
}

/// Whether the text names a check that claims an error.
pub fn may_expect_errors(text: &str) -> bool {
    text.contains("_error") && words(text).any(expects_an_error)
}

fn expects_an_error(word: &str) -> bool {
    (word.starts_with("assert_") || word.starts_with("expect_")) && word.contains("_error") && !word.contains("_no_")
}

impl Guards {
    /// `scripts` are a suite and its bases.
    pub fn of(scripts: &[Script]) -> Guards {
        let mut members: Vec<(&str, &str, HashSet<&str>)> = Vec::new();
        for script in scripts {
            for node in script.nodes().filter(|node| NAMED_KINDS.contains(&node.kind())) {
                let name = script.field_text(node, "name").unwrap_or_default();
                members.push((node.kind(), name, words(script.text(node)).collect()));
            }
        }
        let (mut expecting, mut reached) = (HashSet::new(), HashSet::new());
        loop {
            let known = (expecting.len(), reached.len());
            for (kind, name, words) in &members {
                let expects = |word: &&str| expects_an_error(word) || expecting.contains(word);
                if *kind == "function_definition" && words.iter().any(expects) {
                    expecting.insert(*name);
                }
                if expecting.contains(name) || reached.contains(name) {
                    reached.extend(words.iter().copied());
                }
            }
            if known == (expecting.len(), reached.len()) {
                break;
            }
        }
        let owned = |names: HashSet<&str>| names.into_iter().map(String::from).collect();
        Guards { expecting: owned(expecting), reached: owned(reached) }
    }

    pub fn extend(&mut self, other: &Guards) {
        self.expecting.extend(other.expecting.iter().cloned());
        self.reached.extend(other.reached.iter().cloned());
    }

    /// Whether a test may expect the `assert()` in `statement` to fail. The engine's `assert()` ends its function, so
    /// one in the very function that expects the error cannot be meant.
    pub fn contain(&self, script: &Script, statement: Node) -> bool {
        let mut is_in_lambda = false;
        for outer in std::iter::successors(statement.parent(), Node::parent) {
            is_in_lambda |= outer.kind() == "lambda";
            let is_member = outer.parent().is_some_and(|parent| matches!(parent.kind(), "source" | "class_body"));
            if is_member && let Some(name) = script.field_text(outer, "name") {
                return self.reached.contains(name) && (is_in_lambda || !self.expecting.contains(name));
            }
        }
        false
    }
}
