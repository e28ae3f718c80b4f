//! The few things that discovery keeps of a script once its tree is gone.

use anyhow::Result;

use super::annotations::Annotations;
use super::role::Role;
use crate::host::godot::syntax::{Node, Script, children, descendants, descendants_where, line};
use crate::host::godot::{Extends, Header};

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub role: Role,
    pub line: u32,
    pub awaits: bool,
    pub annotations: Annotations,
}

/// Any function, as it is written.
#[derive(Clone, Debug)]
pub struct Body {
    pub name: String,
    pub line: u32,
    /// From its name on.
    pub text: String,
}

impl Body {
    pub fn has_parameters(&self) -> bool {
        self.text.split_once('(').is_some_and(|(_, rest)| !rest.trim_start().starts_with(')'))
    }
}

/// A script or an inner class.
#[derive(Clone, Debug, Default)]
pub struct Class {
    pub name: String,
    /// Zero for a script.
    pub line: u32,
    pub extends: Option<Extends>,
    pub is_abstract: bool,
    /// Set only for a script.
    pub is_tool: bool,
    pub annotations: Annotations,
    /// Its tests and hooks.
    pub functions: Vec<Function>,
    pub bodies: Vec<Body>,
    pub classes: Vec<Class>,
    /// The name and path of each `const Name = preload("path")`.
    pub preloads: Vec<(String, String)>,
}

impl Class {
    pub fn has_tests(&self) -> bool {
        self.functions.iter().any(|function| matches!(function.role, Role::Test | Role::Focused))
    }

    pub fn extends_line(&self) -> u32 {
        self.extends.as_ref().map_or(1, |extends| extends.line)
    }
}

/// Fails only on a bad annotation. `path` is for messages.
pub fn outline(source: &str, path: &str) -> Result<Class> {
    let reader = Reader { script: Script::parse(source), lines: source.lines().collect(), path };
    let Header { extends, is_abstract, is_tool, .. } = Header::of(&reader.script);
    let annotations = Annotations::of_file(&reader.lines, path)?;
    let class = Class { extends, is_abstract, is_tool, annotations, ..Class::default() };
    reader.add_members(class, reader.script.root())
}

struct Reader<'a> {
    script: Script<'a>,
    lines: Vec<&'a str>,
    path: &'a str,
}

impl Reader<'_> {
    fn add_members(&self, mut class: Class, body: Node) -> Result<Class> {
        let mut follows_abstract = false;
        for member in descendants_where(body, |node| node == body || node.is_error()) {
            let name = member.child_by_field_name("name");
            match (member.kind(), name) {
                ("function_definition", Some(name)) => {
                    class.functions.extend(self.function(member, name)?);
                    let text = self.script.source
                        [name.byte_range().start..member.byte_range().end.min(self.script.source.len())]
                        .into();
                    class.bodies.push(Body { name: self.script.text(name).into(), line: line(name), text });
                }
                ("class_definition", Some(name)) => class.classes.push(self.class(member, name, follows_abstract)?),
                ("extends_statement", _) => class.extends = Some(Extends::of(&self.script, member)),
                ("const_statement", Some(name)) => {
                    let path = self.script.first_string(member).map(str::to_owned);
                    class.preloads.extend(path.map(|path| (self.script.text(name).to_owned(), path)));
                }
                _ => {}
            }
            follows_abstract = self.script.text(member) == "@abstract";
        }
        Ok(class)
    }

    fn function(&self, definition: Node, name: Node) -> Result<Option<Function>> {
        let Some(role) = Role::of(self.script.text(name)) else { return Ok(None) };
        Ok(Some(Function {
            name: self.script.text(name).into(),
            role,
            line: line(name),
            awaits: self.script.text(definition).contains("await")
                && descendants(definition).any(|node| node.kind() == "await"),
            annotations: self.annotations_above(name)?,
        }))
    }

    fn class(&self, definition: Node, name: Node, follows_abstract: bool) -> Result<Class> {
        let says_abstract = |node: &Node| node.kind() == "annotations" && self.script.text(*node).contains("@abstract");
        let class = Class {
            name: self.script.text(name).into(),
            line: line(name),
            extends: definition.child_by_field_name("extends").map(|statement| Extends::of(&self.script, statement)),
            is_abstract: follows_abstract || children(definition).iter().any(says_abstract),
            annotations: self.annotations_above(name)?,
            ..Class::default()
        };
        match definition.child_by_field_name("body") {
            Some(body) => self.add_members(class, body),
            None => Ok(class),
        }
    }

    fn annotations_above(&self, name: Node) -> Result<Annotations> {
        Annotations::above(&self.lines, (line(name) as usize - 1).min(self.lines.len()), self.path)
    }
}
