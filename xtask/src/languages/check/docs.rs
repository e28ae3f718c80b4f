//! Holds the XML files of an extension's class reference against its bindings.

use std::collections::BTreeMap;

use anyhow::Result;
use camino::Utf8Path;
use roxmltree::{Document, Node};

use super::api::{Argument, Bound, Class, Function};
use super::files::exclusion;
use super::findings::Findings;
use crate::host::disk::files_of;
use crate::host::godot::syntax::read_source;
use crate::host::project::Project;
use crate::model::wording;

/// Folders that hold other people's work.
const FOREIGN_FOLDERS: [&str; 7] = ["addons", "godot-cpp", "extern", "external", "thirdparty", "third_party", "vendor"];

/// The class and the path from the root of each file of the reference. Its folder often has a `.gdignore`.
pub fn find(project: &Project) -> Result<Vec<(String, String)>> {
    let is_excluded = exclusion(project)?;
    let build_dir = project.root.join(&project.config.build_dir);
    let mut walk = ignore::WalkBuilder::new(&project.root);
    walk.parents(false).sort_by_file_name(Ord::cmp).filter_entry(move |entry| {
        let is_foreign = FOREIGN_FOLDERS.iter().any(|name| entry.file_name() == *name);
        !is_foreign && entry.path() != build_dir && !entry.path().join(".git").exists()
    });
    let page = |path: camino::Utf8PathBuf| {
        let (class, file) = (path.file_stem()?, project.relative(&path).into_string());
        let is_in_reference = ["doc_classes", "doc/classes"].iter().any(|it| path.with_file_name("").ends_with(it));
        let is_page =
            is_in_reference || read_source(&path).ok()?.contains(&format!("<class name=\"{class}\" inherits="));
        // A page such as `@GlobalScope` has no class.
        if is_page && !class.starts_with('@') && !is_excluded(&file) { Some((class.to_owned(), file)) } else { None }
    };
    Ok(files_of(&walk).filter(|path| path.extension() == Some("xml")).filter_map(page).collect())
}

/// `bound` is the class that the file is named after, if there is one.
pub fn examine(path: &Utf8Path, bound: Option<&Bound>) -> Result<Findings> {
    let text = read_source(path)?;
    let mut findings = Findings::default();
    match (Document::parse(&text), bound) {
        (Err(error), _) => findings.fault(error.pos().row, format!("it is not valid XML: {error}")),
        (Ok(_), None) => findings.fault(0, "no extension of the project registers a class of this name"),
        (Ok(document), Some(bound)) => {
            Page { root: document.root_element(), bound, class: &bound.class(), findings: &mut findings }.examine()
        }
    }
    Ok(findings)
}

struct Page<'a> {
    root: Node<'a, 'a>,
    bound: &'a Bound,
    class: &'a Class,
    findings: &'a mut Findings,
}

impl Page<'_> {
    fn examine(mut self) {
        let Page { root, bound, class, .. } = self;
        for (name, expected) in [("name", &bound.name), ("inherits", &class.inherits)] {
            let written = attribute(root, name);
            if written != expected {
                self.fault(root, format!("`{name}` is \"{written}\", but the bindings say \"{expected}\""));
            }
        }
        let undocumented = [
            self.section("method", &class.methods, agrees_on_function),
            self.section("signal", &class.signals, agrees_on_function),
            self.section("constant", &class.constants, |node, it| attribute(node, "value").parse() == Ok(it.value)),
            self.section("member", &class.properties, |node, property| {
                let mut kinds = bound.getter_type(attribute(node, "name")).into_iter().chain([property.kind.clone()]);
                kinds.any(|kind| agrees_on_type(node, &kind))
            }),
        ];
        // The editor's help lists these all the same, without a description.
        let undocumented = undocumented.concat();
        if !undocumented.is_empty() {
            self.findings.notes.push(format!("not documented: {}", wording::first_few(&undocumented, 8)));
        }
    }

    /// Checks each element called `tag`, and returns the names of the `members` that have none.
    fn section<Member: std::fmt::Display>(
        &mut self,
        tag: &str,
        members: &BTreeMap<String, Member>,
        agrees: impl Fn(Node, &Member) -> bool,
    ) -> Vec<String> {
        let elements: Vec<_> = self.root.children().flat_map(|list| elements(list, tag)).collect();
        for &element in &elements {
            let name = attribute(element, "name");
            match members.get(name) {
                Some(member) if agrees(element, member) => {}
                Some(member) => {
                    self.fault(element, format!("the {tag} `{name}` differs from its binding, {name}{member}"))
                }
                None if self.bound.inherited.iter().any(|inherited| inherited == name) => {}
                None => self.fault(element, format!("the {tag} `{name}` is documented, but not bound")),
            }
        }
        let is_documented = |name: &String| elements.iter().any(|element| attribute(*element, "name") == name);
        members.keys().filter(|name| !is_documented(name) && !self.bound.is_undocumentable(name)).cloned().collect()
    }

    fn fault(&mut self, node: Node, message: String) {
        self.findings.fault(node.document().text_pos_at(node.range().start).row, message);
    }
}

fn elements<'a>(parent: Node<'a, 'a>, tag: &str) -> Vec<Node<'a, 'a>> {
    parent.children().filter(|child| child.has_tag_name(tag)).collect()
}

fn attribute<'a>(node: Node<'a, '_>, name: &str) -> &'a str {
    node.attribute(name).unwrap_or_default()
}

fn agrees_on_function(node: Node, function: &Function) -> bool {
    let parameters = elements(node, "param");
    let returns = function.returns.as_deref().unwrap_or("void");
    let is_static = attribute(node, "qualifiers").contains("static");
    parameters.len() == function.arguments.len()
        && parameters.iter().zip(&function.arguments).all(|(node, argument)| agrees_on_argument(*node, argument))
        && elements(node, "return").first().map_or(returns == "void", |node| agrees_on_type(*node, returns))
        && is_static == function.is("static")
}

fn agrees_on_argument(node: Node, argument: &Argument) -> bool {
    // The reference has spellings of its own for values other than these.
    let plain = |text: &str| text.parse::<f32>().ok().or(text.parse::<bool>().ok().map(f32::from));
    let agrees_on_default = match (node.attribute("default"), argument.default.as_deref()) {
        (Some(written), Some(bound)) => {
            plain(written).zip(plain(bound)).is_none_or(|(written, bound)| written == bound)
        }
        (written, bound) => written == bound,
    };
    // A binding that gives no names gets ones such as `_unnamed_arg0`.
    let is_unnamed = argument.name.is_empty() || argument.name.starts_with("_unnamed_arg");
    (is_unnamed || attribute(node, "name") == argument.name)
        && agrees_on_type(node, &argument.kind)
        && agrees_on_default
}

/// Either side may be less exact than the other, as `Array` is than `Array[int]`.
fn agrees_on_type(node: Node, bound: &str) -> bool {
    let written = attribute(node, "type");
    let written = match written.strip_suffix("[]") {
        Some(element) => format!("Array[{element}]"),
        None if written.ends_with('*') => "int".into(),
        None => written.into(),
    };
    let bound = if bound.starts_with("enum ") { "int" } else { bound };
    let is_exacter = |exact: &str, loose: &str| exact.strip_prefix(loose).is_some_and(|rest| rest.starts_with('['));
    written == bound || is_exacter(&written, bound) || is_exacter(bound, &written)
}
