//! Says whose a name is, and renames those that would mean something else to us.

use super::catalog;
use super::rewriter::Rewriter;
use crate::host::godot::syntax::{Node, Script, descendants};
use crate::languages::gdscript::role::Role;

pub fn parameter_name<'a>(script: &Script<'a>, parameter: Node) -> &'a str {
    script.text(parameter.named_child(0).unwrap_or(parameter))
}

impl Rewriter<'_> {
    pub fn identifier(&mut self, node: Node) {
        let name = self.text(node);
        let before = self.suite.source[..node.start_byte()].trim_end_matches([' ', '\t']);
        let parent = node.parent().map_or("", |parent| parent.kind());
        let is_member = before.ends_with('.') && !before.ends_with("...") && parent != "name";
        let is_own_member = before.ends_with("self.") || before.ends_with("super.");
        if parent == "annotation" || (is_member && !is_own_member) {
            return;
        }
        self.loosened += usize::from(self.loose_names.contains(name));
        if let Some(new_name) = self.new_name(name) {
            self.rewrite(node, node.byte_range(), name, &new_name);
        } else if node.kind() != "name" && !self.is_users(name) {
            self.framework_name(node, before.ends_with("extends"));
        }
    }

    fn framework_name(&mut self, node: Node, in_extends: bool) {
        let name = self.text(node);
        let in_type = || std::iter::successors(node.parent(), Node::parent).take(3).any(|outer| outer.kind() == "type");
        if (self.dialect.is_own_type)(name) && in_type() && !in_extends {
            self.loosened += 1;
            self.rewrite(node, node.byte_range(), name, "Variant");
        } else {
            (self.dialect.name_use)(self, node);
        }
    }

    /// Whether `name` is declared by the user, and so is not the framework's.
    pub fn is_users(&self, name: &str) -> bool {
        self.declares(name) || self.catalog.global_classes.iter().any(|class| class.name == name)
    }

    /// What a member or an inner class has to be called so that it means to us what it meant before.
    pub fn new_name(&self, name: &str) -> Option<String> {
        if let Some(group) = self.group_name(self.file, name) {
            return Some(group);
        }
        let new_name = match Role::of(name) {
            _ if catalog::is_ours(name) => format!("{name}_"),
            Some(Role::Hook) if !self.dialect.hooks.all().contains(&&name) => format!("{name}_"),
            // To the old frameworks these are helpers. An `ftest_` helper would keep the real tests from running.
            Some(Role::Focused | Role::Disabled | Role::Bench) => format!("_{name}"),
            _ => return None,
        };
        if self.declares(name) { Some(new_name) } else { None }
    }

    /// Our name for an inner class that the framework runs as a group of tests.
    pub fn group_name(&self, file: &str, name: &str) -> Option<String> {
        let rest = name.strip_prefix(self.dialect.group_prefix?)?;
        self.catalog.class(&(file.into(), vec![name.into()])).map(|_| format!("describe_{rest}"))
    }

    pub fn declares(&self, name: &str) -> bool {
        self.scope.class.is_some_and(|class| class.members.contains(name) || self.catalog.inherits(class, name))
    }

    /// Whether `expression` uses a variable or a function of the suite, going by the case of its name.
    pub fn reads_members(&self, expression: Node) -> bool {
        let mut names = descendants(expression).filter(|node| node.kind() == "identifier").map(|node| self.text(node));
        names.any(|name| !name.starts_with(char::is_uppercase) && self.declares(name))
    }

    /// Whether the function around `name` has a variable or a parameter called that.
    pub fn is_local(&self, name: Node) -> bool {
        let function =
            std::iter::successors(name.parent(), Node::parent).find(|outer| outer.kind() == "function_definition");
        let declares = |node: Node| {
            let parent =
                node.parent().filter(|parent| parent.kind().contains("parameter") || parent.kind() == "for_statement");
            node.kind() == "name"
                || parent.is_some_and(|parent| parent.kind() == "parameters" || parent.named_child(0) == Some(node))
        };
        function.into_iter().flat_map(descendants).any(|node| self.text(node) == self.text(name) && declares(node))
    }
}
