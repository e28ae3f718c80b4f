//! Covers the assertions that reach a suite without a call that could be rewritten: from a helper that was given the
//! suite, as a `Callable`, or by name. Those would reach our assertions of the same name, which are more lenient.

use std::collections::BTreeSet;

use super::calls::Rule;
use super::catalog::SuiteScript;
use super::rewriter::Rewriter;
use crate::host::godot::syntax::Node;

/// The assertions that `source` calls on some object, or names without calling them.
pub fn assertions_in(source: &str) -> BTreeSet<String> {
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    let lines = source.lines().filter(|line| !line.trim_start().starts_with('#'));
    let mentions = lines.flat_map(|line| line.match_indices("assert_").map(|(start, _)| line.split_at(start)));
    let indirect = mentions.filter(|(before, _)| !before.ends_with(is_word)).filter_map(|(before, rest)| {
        let (name, after) = rest.split_at(rest.find(|character| !is_word(character)).unwrap_or(rest.len()));
        let has_receiver = before.ends_with('.') && !before.ends_with("self.") && !before.ends_with("super.");
        if has_receiver || !after.trim_start().starts_with('(') { Some(name.to_owned()) } else { None }
    });
    indirect.collect()
}

impl Rewriter<'_> {
    /// Overrides those assertions with the framework's versions.
    pub fn forward_assertions(&mut self, body: Node) {
        if !self.scope.class.is_some_and(|class| class.bases.is_empty()) {
            return;
        }
        for name in &self.catalog.indirect_assertions {
            let may_reach = |suite: &SuiteScript| suite.words.contains("self") || suite.indirect.contains(name);
            let declares = |suite: &SuiteScript| suite.classes.values().any(|class| class.members.contains(name));
            let differs = matches!((self.dialect.rule)(name), Some(Rule::Compat));
            if differs && self.family_has(may_reach) && !self.family_has(declares) {
                let class = self.dialect.compat_class;
                // A return type would have to be that of the function that this overrides.
                let header =
                    format!("@warning_ignore(\"untyped_declaration\")\nstatic func {name}(...arguments: Array)");
                self.scope.additions.push((header, vec![format!("return {class}.forward({class}.{name}, arguments)")]));
                self.record(body, name, &format!("an override that calls {class}.{name}"));
            }
        }
    }
}
