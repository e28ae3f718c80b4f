//! Converts what makes a class a suite: its base, its global name and the members that it needs.

use std::collections::HashMap;

use super::catalog::{self, SuiteClass};
use super::hooks::Addition;
use super::rewriter::Rewriter;
use crate::host::godot::syntax::{Node, children, descendants};

#[derive(Default)]
pub struct Scope<'a> {
    /// None in a helper class.
    pub class: Option<&'a SuiteClass>,
    pub nesting: Vec<String>,
    /// The indentation of the members.
    pub indent: String,
    /// Lines for the start of the hooks that the class declares.
    pub hook_lines: HashMap<&'static str, Vec<String>>,
    /// For the end of the class.
    pub additions: Vec<Addition>,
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
        let missing_hooks = self.plan_hooks(body);
        if let Some(extends) = body.parent().and_then(|definition| definition.child_by_field_name("extends")) {
            self.visit(extends);
        }
        self.visit_children(body);
        self.scope.additions.extend(missing_hooks);
        self.forward_assertions(body);
        self.add_members(body);
        self.scope = outer;
    }

    fn add_members(&mut self, body: Node) {
        let (indent, unit) = (self.scope.indent.clone(), self.unit());
        let function = |(header, lines): Addition| {
            let body: String = lines.iter().map(|line| format!("\n{indent}{unit}{line}")).collect();
            format!("\n\n\n{indent}{}:{body}", header.replace('\n', &format!("\n{indent}")))
        };
        let mut text: String = std::mem::take(&mut self.scope.additions).into_iter().map(function).collect();
        if self.scope.nesting.is_empty() {
            text.extend(self.class_name_constants());
        }
        let end = body.end_byte();
        let rest = &self.suite.source[end..];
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
        let keyword = statement.all_children().find(|child| child.kind() == "class_name");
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

    /// Whether this script, one of its bases or a script that extends it is one that `accepts`.
    pub fn family_has(&self, accepts: impl Fn(&catalog::SuiteScript) -> bool) -> bool {
        let relatives = self.catalog.relatives.get(self.file).into_iter().flatten();
        accepts(self.suite) || relatives.filter_map(|file| self.catalog.suites.get(file)).any(accepts)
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
        self.scope.additions.push((format!("func {function} -> Array"), vec![body]));
    }
}
