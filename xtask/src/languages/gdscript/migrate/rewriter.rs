//! Walks one script, and collects edits and findings.

use std::collections::HashSet;
use std::ops::Range;

use camino::Utf8Path;
use serde::Serialize;

use super::Dialect;
use super::catalog::{Catalog, SuiteScript};
use super::classes::Scope;
use crate::host::godot::resolve_path;
use crate::host::godot::syntax::{Edit, Node, Script, children, descendants, line};

#[derive(Default, Serialize)]
pub struct Findings {
    pub rewritten: Vec<Rewritten>,
    /// What could not be converted. Each makes its test fail.
    pub blocked: Vec<OpenPoint>,
    pub manual_followups: Vec<OpenPoint>,
    /// A plain run would not look for tests at this path.
    #[serde(skip)]
    pub is_undiscovered: bool,
}

#[derive(Serialize)]
pub struct Rewritten {
    pub line: u32,
    pub pattern: String,
    pub replacement: String,
}

#[derive(PartialEq, Serialize)]
pub struct OpenPoint {
    pub line: u32,
    pub pattern: String,
    pub message: String,
}

pub struct Rewriter<'a> {
    pub catalog: &'a Catalog,
    pub dialect: &'static Dialect,
    pub file: &'a str,
    pub suite: &'a SuiteScript,
    pub script: &'a Script<'a>,
    pub scope: Scope<'a>,
    findings: Findings,
    edits: Vec<Edit>,
    /// Counts the expressions whose static type the conversion lost, and `:=` can no longer infer.
    pub loosened: usize,
    pub loose_names: HashSet<&'a str>,
}

impl<'a> Rewriter<'a> {
    pub fn convert(
        catalog: &Catalog,
        dialect: &'static Dialect,
        file: &str,
        suite: &SuiteScript,
    ) -> (String, Findings) {
        let script = Script::parse(&suite.source);
        let returns_own_type = |node: &Node| script.field_text(*node, "return_type").is_some_and(dialect.is_own_type);
        let loose_names =
            descendants(script.root()).filter(returns_own_type).filter_map(|node| script.field_text(node, "name"));
        let mut rewriter = Rewriter {
            catalog,
            dialect,
            file,
            suite,
            script: &script,
            scope: Scope::default(),
            findings: Findings::default(),
            edits: Vec::new(),
            loosened: 0,
            loose_names: loose_names.collect(),
        };
        rewriter.class(script.root(), Vec::new());
        let Rewriter { edits, mut findings, .. } = rewriter;
        findings.rewritten.sort_by_key(|each| each.line);
        (script.edited(edits), findings)
    }

    pub fn text(&self, node: Node) -> &'a str {
        self.script.text(node)
    }

    pub fn visit(&mut self, node: Node) {
        if self.is_replaced(node) {
            return;
        }
        match node.kind() {
            "class_definition" => return self.inner_class(node),
            "function_definition" if self.scope.class.is_some() => return self.function(node),
            "extends_statement" => self.extends(node),
            "class_name_statement" => self.class_name(node),
            "call" | "attribute" => self.call_chain(node),
            "identifier" if self.scope.class.is_some() && self.text(node) == "self" => self.self_as_node(node),
            "identifier" | "name" => return self.identifier(node),
            "variable_statement" | "typed_default_parameter" | "typed_parameter" => return self.declaration(node),
            "annotation" if self.scope.class.is_some() && self.text(node) == "@onready" => {
                let end = node.end_byte() + usize::from(self.suite.source[node.end_byte()..].starts_with(' '));
                self.rewrite(node, node.start_byte()..end, "@onready", "");
            }
            "get_node" if self.scope.class.is_some() => {
                let path = self.text(node).trim_start_matches('$').replace('"', "");
                let call = format!("{}.node().get_node({path:?})", self.dialect.compat_class);
                self.rewrite(node, node.byte_range(), "$", &call);
            }
            _ => {}
        }
        self.visit_children(node);
    }

    pub fn visit_children(&mut self, node: Node) {
        children(node).into_iter().for_each(|child| self.visit(child));
    }

    /// The converted text of `node`, for a replacement that takes it along.
    pub fn converted(&mut self, node: Node) -> String {
        let outer = std::mem::take(&mut self.edits);
        self.visit(node);
        let edits = std::mem::replace(&mut self.edits, outer);
        let text = self.script.edited(edits);
        let end = node.end_byte().min(self.suite.source.len());
        text[node.start_byte()..text.len() - (self.suite.source.len() - end)].to_owned()
    }

    pub fn is_replaced(&self, node: Node) -> bool {
        self.edits.iter().any(|(range, _)| range.start <= node.start_byte() && node.end_byte() <= range.end)
    }

    pub fn edit(&mut self, range: Range<usize>, text: impl Into<String>) {
        let length = self.suite.source.len();
        self.edits.push((range.start.min(length)..range.end.min(length), text.into()));
    }

    pub fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.edit(at..at, text);
    }

    /// An edit that the report lists.
    pub fn rewrite(&mut self, at: Node, range: Range<usize>, pattern: &str, replacement: &str) {
        if self.suite.source.get(range.clone()) != Some(replacement) {
            self.edit(range, replacement);
            self.record(at, pattern, replacement);
        }
    }

    pub fn record(&mut self, at: Node, pattern: &str, replacement: &str) {
        let rewritten = Rewritten { line: line(at), pattern: pattern.into(), replacement: replacement.into() };
        self.findings.rewritten.push(rewritten);
    }

    /// Flags `pattern`, and gives the start of a call that fails the test in its place.
    pub fn block(&mut self, at: Node, pattern: &str, message: &str) -> String {
        self.loosened += 1;
        self.findings.blocked.push(OpenPoint { line: line(at), pattern: pattern.into(), message: message.into() });
        format!("{}.unconverted({pattern:?}", self.dialect.compat_class)
    }

    pub fn block_range(&mut self, at: Node, range: Range<usize>, pattern: &str, message: &str) {
        let call = self.block(at, pattern, message);
        self.edit(range, call + ")");
    }

    pub fn block_name(&mut self, name: Node, message: &str) {
        self.block_range(name, name.byte_range(), self.text(name), message);
        // An assignment to a call would keep the whole script from loading.
        if name
            .parent()
            .is_some_and(|parent| parent.kind().ends_with("assignment") && parent.first_child() == Some(name))
        {
            self.insert(name.end_byte(), ".value");
        }
    }

    pub fn follow_up(&mut self, at: Node, pattern: &str, message: &str) {
        let point = OpenPoint { line: line(at), pattern: pattern.into(), message: message.into() };
        if !self.findings.manual_followups.contains(&point) {
            self.findings.manual_followups.push(point);
        }
    }

    /// For a class of the framework that goes on working, but only while the framework is installed.
    pub fn needs_framework(&mut self, at: Node) {
        let name = self.text(at);
        if !self.findings.manual_followups.iter().any(|point| point.pattern == name) {
            self.follow_up(
                at,
                name,
                "works only while the old addon is installed; replace its uses before removing that",
            );
        }
    }

    fn declaration(&mut self, node: Node) {
        let before = self.loosened;
        self.visit_children(node);
        if self.loosened == before {
            return;
        }
        if let Some(inferred) = children(node).into_iter().find(|child| child.kind() == "inferred_type") {
            let start = self.suite.source[..inferred.start_byte()].trim_end().len();
            self.edit(start..inferred.end_byte(), ": Variant =");
        }
        let name = node.child_by_field_name("name").or(node.named_child(0));
        self.loose_names.extend(name.map(|name| self.script.text(name)));
    }

    /// A copy reaches other copies by relative paths, and everything else by absolute ones, so it runs from anywhere.
    pub fn preload(&mut self, path: Node) {
        let Some(written) = self.script.first_string(path).filter(|written| !written.starts_with("uid://")) else {
            return;
        };
        let target = resolve_path(written, self.file);
        if self.catalog.suites.contains_key(&target) {
            self.rewrite(path, path.byte_range(), written, &self.path_to_copy(&target));
        } else if !written.starts_with("res://") {
            self.rewrite(path, path.byte_range(), written, &format!("\"res://{target}\""));
        }
    }

    /// As a string literal.
    pub fn path_to_copy(&self, target: &str) -> String {
        let folder: Vec<_> = Utf8Path::new(self.file).parent().into_iter().flatten().collect();
        let target: Vec<_> = target.split('/').collect();
        let shared = folder.iter().zip(&target).take_while(|(a, b)| a == b).count();
        format!("\"{}{}\"", "../".repeat(folder.len() - shared), target[shared..].join("/"))
    }
}
