//! Adds lines to the start of a suite's functions, and the hooks that it lacks for them.

use super::rewriter::Rewriter;
use crate::host::godot::syntax::{Node, children, descendants};

const NODE_CALLBACKS: [&str; 9] = [
    "_enter_tree",
    "_exit_tree",
    "_process",
    "_physics_process",
    "_input",
    "_shortcut_input",
    "_unhandled_input",
    "_unhandled_key_input",
    "_notification",
];

/// Something for each hook.
#[derive(Default)]
pub struct Hooks<T> {
    pub before_all: T,
    pub after_all: T,
    pub before_each: T,
    pub after_each: T,
}

impl<T> Hooks<T> {
    pub fn all(&self) -> [&T; 4] {
        [&self.before_all, &self.after_all, &self.before_each, &self.after_each]
    }
}

/// Lines of code for the start of each hook.
pub type HookLines = Hooks<Vec<String>>;

/// A function to add to a class: what comes before its colon, and its lines.
pub type Addition = (String, Vec<String>);

impl Rewriter<'_> {
    /// Decides on the lines for the hooks of the class, and gives the hooks that it needs and does not have.
    pub fn plan_hooks(&mut self, body: Node) -> Vec<Addition> {
        let Some(class) = self.scope.class else { return Vec::new() };
        let (first, rules, own) = (self.group_lines(), (self.dialect.rule_lines)(self), self.own_hook_lines(body));
        let mut missing = Vec::new();
        for (index, hook) in self.dialect.hooks.all().into_iter().enumerate() {
            let [first, rules, own] = [&first, &rules, &own].map(|lines| &lines.all()[index][..]);
            let mut lines = [first, rules, own].concat();
            let is_inherited = self.catalog.inherits(class, hook);
            // Any base has been given the lines for the framework's rules too.
            let is_needed = !first.is_empty() || !own.is_empty() || (!rules.is_empty() && class.bases.is_empty());
            if class.members.contains(*hook) {
                self.scope.hook_lines.insert(hook, lines);
            } else if is_needed {
                lines.extend(is_inherited.then(|| "await super()".into()));
                missing.push((format!("func {hook}() -> void"), lines));
            }
        }
        missing
    }

    /// The lines that follow from the members of this class.
    fn own_hook_lines(&mut self, body: Node) -> HookLines {
        let mut lines = HookLines::default();
        if let Some(error) = descendants(body).find(Node::is_error) {
            let message = "this could not be parsed, so calls near it may be unconverted; \
                check them, then delete the call that fails each test";
            lines.before_each.push(self.block(error, "syntax", message) + ")");
        }
        let members = children(body);
        let inherits_ready = self.scope.class.is_some_and(|class| self.catalog.inherits(class, "_ready"));
        for function in members.iter().filter(|member| member.kind() == "function_definition") {
            match self.script.field_text(*function, "name").unwrap_or_default() {
                "_ready" if !inherits_ready => lines.before_all.push("call(&\"_ready\")".into()),
                name if NODE_CALLBACKS.contains(&name) => {
                    let message = "a suite is not a node, so nothing calls this; move it to a node that the test adds";
                    lines.before_each.push(self.block(*function, name, message) + ")");
                }
                name if Some(name) == self.dialect.skip_function => {
                    let class = self.dialect.compat_class;
                    lines
                        .before_all
                        .extend([format!("if {class}.skips(await {name}()):"), format!("{}return", self.unit())]);
                }
                _ => {}
            }
        }
        // The old frameworks run all tests of a class on one instance; we do so only if it has a suite-level hook.
        let hooks = &self.dialect.hooks;
        let has_state = members.iter().any(|member| member.kind() == "variable_statement");
        let has_rule_lines = !(self.dialect.rule_lines)(self).before_all.is_empty();
        let has_hook = self.declares(hooks.before_all) || self.declares(hooks.after_all) || has_rule_lines;
        if has_state && !has_hook && lines.before_all.is_empty() {
            lines.before_all.push("pass  # With this hook, the tests share one instance and its variables.".into());
        }
        lines
    }

    pub fn function(&mut self, definition: Node) {
        let name = self.script.field_text(definition, "name").unwrap_or_default();
        let mut lines = self.scope.hook_lines.remove(name).unwrap_or_default();
        lines.extend((self.dialect.function)(self, definition));
        let body = definition.child_by_field_name("body");
        if !lines.is_empty()
            && let Some(first) = body.and_then(|body| children(body).into_iter().next())
        {
            self.start_body(first, &lines);
        }
        self.visit_children(definition);
    }

    /// A line that starts with `func` ends the function, and begins another that takes over its body.
    fn start_body(&mut self, first: Node, lines: &[String]) {
        let before = &self.suite.source[..first.start_byte()];
        let is_inline = !before.rsplit('\n').next().unwrap_or_default().trim().is_empty();
        let indent = if is_inline { self.scope.indent.clone() + self.unit() } else { self.indent_of(first).to_owned() };
        let place = |line: &String| {
            if line.starts_with("func ") {
                format!("\n\n\n{}{line}", self.scope.indent)
            } else {
                format!("\n{indent}{line}")
            }
        };
        let text = lines.iter().map(place).collect::<String>() + "\n" + &indent;
        let kept = if is_inline { &text[..] } else { text.trim_start() };
        self.insert(first.start_byte(), kept);
    }
}
