//! Converts what makes a class a suite: its base, its name, its hooks and its members' names.

use tree_sitter::Node;

use super::Framework;
use super::catalog::{self, SuiteClass};
use super::rewriter::Rewriter;
use crate::gdscript::syntax::{children, descendants};

const OUR_HOOKS: [&str; 8] =
    ["before_all", "before", "after_all", "after", "before_each", "before_test", "after_each", "after_test"];
/// To the old frameworks these are helpers. An `ftest_` helper would keep the real tests from running.
const OUR_PREFIXES: [&str; 3] = ["ftest_", "xtest_", "bench_"];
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

#[derive(Default)]
pub struct Scope<'a> {
    /// None in a helper class.
    pub class: Option<&'a SuiteClass>,
    nesting: Vec<String>,
    /// The indentation of the members.
    indent: String,
    /// Lines for the start of each of the dialect's hooks.
    hook_lines: [Vec<String>; 4],
    /// Functions for the end of the class, each as its signature and its lines.
    pub additions: Vec<(String, Vec<String>)>,
}

impl<'a> Rewriter<'a> {
    pub fn inner_class(&mut self, definition: Node) {
        let (Some(name), Some(body)) = (definition.child_by_field_name("name"), definition.child_by_field_name("body"))
        else {
            return;
        };
        self.visit(name);
        self.class(body, [&self.scope.nesting[..], &[self.text(name).to_owned()]].concat());
    }

    pub fn class(&mut self, body: Node, nesting: Vec<String>) {
        let members = children(body);
        let indent = members.first().map_or("", |first| self.indent_of(*first)).to_owned();
        let scope = Scope { class: self.suite.classes.get(&nesting), nesting, indent, ..Scope::default() };
        let outer = std::mem::replace(&mut self.scope, scope);
        let missing_hooks = self.plan_hooks(body, &members);
        if let Some(extends) = body.parent().and_then(|definition| definition.child_by_field_name("extends")) {
            self.visit(extends);
        }
        self.visit_children(body);
        self.scope.additions.extend(missing_hooks);
        self.add_members(body);
        self.scope = outer;
    }

    /// Gives the hooks that the class needs and does not have.
    fn plan_hooks(&mut self, body: Node, members: &[Node]) -> Vec<(String, Vec<String>)> {
        let Some(class) = self.scope.class else { return Vec::new() };
        let [before_all, _, before_each, _] = &mut [Vec::new(), Vec::new(), Vec::new(), Vec::<String>::new()];
        if let Some(error) = self.syntax_error(body) {
            let message = "this could not be parsed, so calls near it may be unconverted; check them, then delete the call that fails each test";
            before_each.push(self.block(error, "syntax", message) + ")");
        }
        for function in members.iter().filter(|member| member.kind() == "function_definition") {
            match self.script.field_text(*function, "name").unwrap_or_default() {
                "_ready" if !self.catalog.inherits(class, "_ready") => before_all.push("call(&\"_ready\")".into()),
                "should_skip_script" if self.dialect.name == Framework::Gut.name() => {
                    before_all.extend([
                        "if GdtGut.skips(await should_skip_script()):".into(),
                        format!("{}return", self.unit()),
                    ]);
                }
                name if NODE_CALLBACKS.contains(&name) => {
                    let message = "a suite is not a node, so nothing calls this; move it to a node that the test adds";
                    before_each.push(self.block(*function, name, message) + ")");
                }
                _ => {}
            }
        }
        // The old frameworks run all tests of a class on one instance; we do so only if it has a suite-level hook.
        let [first, last, ..] = self.dialect.hooks;
        let has_state = members.iter().any(|member| member.kind() == "variable_statement");
        let needs_hook = has_state && !self.declares(first) && !self.declares(last) && before_all.is_empty();
        if needs_hook {
            before_all.push("pass  # With this hook, the tests share one instance and its variables.".into());
        }
        self.scope.hook_lines = [before_all.clone(), Vec::new(), before_each.clone(), Vec::new()];
        let hooks = self.dialect.hooks.iter().zip(self.scope.hook_lines.clone());
        let missing = hooks.filter(|(hook, lines)| !lines.is_empty() && !class.members.contains(**hook));
        let addition = |(hook, mut lines): (&&str, Vec<String>)| {
            lines.extend(self.catalog.inherits(class, hook).then(|| "await super()".into()));
            (format!("{hook}() -> void"), lines)
        };
        missing.map(addition).collect()
    }

    fn add_members(&mut self, body: Node) {
        let (indent, unit) = (self.scope.indent.clone(), self.unit());
        let function = |(signature, lines): (String, Vec<String>)| {
            let body: String = lines.iter().map(|line| format!("\n{indent}{unit}{line}")).collect();
            format!("\n\n\n{indent}func {signature}:{body}")
        };
        let mut text: String = std::mem::take(&mut self.scope.additions).into_iter().map(function).collect();
        if self.scope.nesting.is_empty() {
            text.extend(self.class_name_constants());
        }
        let last = descendants(body).filter(|node| node.child_count() == 0 && !node.is_extra());
        let end = last.filter(|node| !self.text(*node).trim().is_empty()).last().map_or(0, |node| node.end_byte());
        let rest = &self.suite.source[end.min(self.suite.source.len())..];
        let line = rest.lines().next().unwrap_or_default();
        // A stray backslash would join what follows to this line.
        let stray = usize::from(!text.is_empty() && line.trim() == "\\");
        self.edit(end + line.len() * (1 - stray)..end + line.len(), text);
    }

    /// Copies declare no global class, since the original has that name. Whoever uses the name gets a constant.
    fn class_name_constants(&self) -> Vec<String> {
        let bases = self.scope.class.into_iter().flat_map(|class| &class.bases);
        let bases: Vec<_> = bases.filter_map(|(file, _)| self.catalog.suites.get(file)).collect();
        let uses = |suite: &catalog::SuiteScript, name: &String| {
            let is_use = |line: &str| {
                line.contains(name)
                    && !["extends ", "class_name "].iter().any(|start| line.trim_start().starts_with(start))
            };
            suite.words.contains(name) && suite.source.lines().any(is_use)
        };
        let converted =
            self.catalog.global_classes.iter().filter(|class| self.catalog.suites.contains_key(&class.file));
        converted
            .filter(|class| uses(self.suite, &class.name) && !bases.iter().any(|base| uses(base, &class.name)))
            .map(|class| {
                let path = self.path_to_copy(&class.file);
                format!(
                    "\n\n\n@warning_ignore(\"shadowed_global_identifier\")\nconst {} := preload({path})",
                    class.name
                )
            })
            .collect()
    }

    pub fn class_name(&mut self, statement: Node) {
        let keyword = statement.children(&mut statement.walk()).find(|child| child.kind() == "class_name");
        if let (Some(keyword), Some(name)) = (keyword, statement.child_by_field_name("name")) {
            let end = statement.child_by_field_name("extends").map_or(name.end_byte(), |extends| extends.start_byte());
            self.rewrite(statement, keyword.start_byte()..end, "class_name", "");
        }
    }

    pub fn extends(&mut self, statement: Node) {
        let Some(class) = self.scope.class else {
            return children(statement)
                .into_iter()
                .filter(|base| base.kind() == "string")
                .for_each(|path| self.preload(path));
        };
        let base = match class.bases.first() {
            None => self.dialect.new_base_class.to_owned(),
            Some((file, nesting)) if file == self.file && !nesting.is_empty() => return,
            Some((file, nesting)) => {
                let inner =
                    nesting.iter().map(|name| format!(".{}", self.group_name(file, name).unwrap_or(name.clone())));
                self.path_to_copy(file) + &inner.collect::<String>()
            }
        };
        self.rewrite(statement, statement.byte_range(), self.text(statement), &format!("extends {base}"));
    }

    pub fn function(&mut self, definition: Node) {
        let name = self.script.field_text(definition, "name").unwrap_or_default();
        let hook = self.dialect.hooks.iter().position(|hook| *hook == name);
        let mut lines = hook.map_or(Vec::new(), |hook| self.scope.hook_lines[hook].clone());
        lines.extend((self.dialect.function)(self, definition));
        let body = definition.child_by_field_name("body");
        if let Some(first) = body.and_then(|body| children(body).into_iter().next()).filter(|_| !lines.is_empty()) {
            self.start_body(first, &lines);
        }
        self.visit_children(definition);
    }

    /// A line that starts with `func` ends the function, and begins another that takes over its body.
    fn start_body(&mut self, first: Node, lines: &[String]) {
        let before = &self.suite.source[..first.start_byte()];
        let is_inline = !before.rsplit('\n').next().unwrap_or_default().trim().is_empty();
        let indent = if is_inline { self.scope.indent.clone() + self.unit() } else { self.indent_of(first).to_owned() };
        let place = |line: &String| match line.starts_with("func ") {
            true => format!("\n\n\n{}{line}", self.scope.indent),
            false => format!("\n{indent}{line}"),
        };
        let text = lines.iter().map(place).collect::<String>() + "\n" + &indent;
        let kept = if is_inline { &text[..] } else { text.trim_start() };
        self.insert(first.start_byte(), kept);
    }

    /// What a member or an inner class has to be called so that it means to us what it meant before.
    pub fn new_name(&self, name: &str) -> Option<String> {
        if let Some(group) = self.group_name(self.file, name) {
            return Some(group);
        }
        let is_reserved = catalog::is_ours(name) || (OUR_HOOKS.contains(&name) && !self.dialect.hooks.contains(&name));
        let has_our_prefix = OUR_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
        ((is_reserved || has_our_prefix) && self.declares(name))
            .then(|| if is_reserved { format!("{name}_") } else { format!("_{name}") })
    }

    /// GUT runs the inner classes whose names start with `Test`.
    fn group_name(&self, file: &str, name: &str) -> Option<String> {
        let rest = name.strip_prefix("Test").filter(|_| self.dialect.name == Framework::Gut.name())?;
        self.catalog.class(&(file.into(), vec![name.into()])).map(|_| format!("describe_{rest}"))
    }

    /// This script, its bases and the scripts that extend it.
    pub fn family(&self) -> impl Iterator<Item = &'a catalog::SuiteScript> {
        let (file, suite) = (self.file, self.suite);
        let extends = |suite: &catalog::SuiteScript, file: &str| {
            suite.classes.values().flat_map(|class| &class.bases).any(|base| base.0 == file)
        };
        let related = self.catalog.suites.iter();
        related
            .filter(move |(other, script)| *other == file || extends(suite, other) || extends(script, file))
            .map(|(_, script)| script)
    }

    pub fn declares(&self, name: &str) -> bool {
        self.scope.class.is_some_and(|class| class.members.contains(name) || self.catalog.inherits(class, name))
    }

    pub fn indent_of(&self, node: Node) -> &'a str {
        let source: &'a str = &self.suite.source;
        let line = &source[source[..node.start_byte().min(source.len())].rfind('\n').map_or(0, |end| end + 1)..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    /// One level of this file's indentation.
    pub fn unit(&self) -> &'a str {
        let blocks = descendants(self.script.root()).filter(|node| matches!(node.kind(), "body" | "class_body"));
        let mut indents = blocks.filter_map(|block| children(block).first().map(|first| self.indent_of(*first)));
        indents.find(|indent| !indent.is_empty()).unwrap_or("\t")
    }

    /// Gives the test `name` a function that supplies its cases from `rows`.
    pub fn add_cases(&mut self, at: Node, pattern: &str, name: &str, rows: &str) {
        let function = format!("get_{name}_cases()");
        self.record(at, pattern, &function);
        let body = format!("return {}.cases({rows})", self.dialect.compat_class);
        self.scope.additions.push((format!("{function} -> Array"), vec![body]));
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
