//! Finds the suites, and what each class inherits from the user's own bases.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::rc::Rc;
use std::sync::LazyLock;

use anyhow::{Context, Result};
use camino::Utf8Path;
use regex::Regex;
use tree_sitter::Node;

use super::Dialect;
use crate::embedded;
use crate::gdscript::inheritance::{Ancestry, Located};
use crate::gdscript::outline::outline;
use crate::gdscript::syntax::{Script, children, descendants, read_rewritable, read_source};
use crate::gdscript::{GlobalClass, global_classes, resolve_path};
use crate::godot::{Scope, walk};

/// A file, and the names of the inner classes that lead to a class in it.
pub type ClassPath = (String, Vec<String>);

pub struct Catalog {
    pub suites: BTreeMap<String, SuiteScript>,
    /// Those of the project, without the framework's.
    pub global_classes: Vec<GlobalClass>,
    /// Whether any function of that name in the project has parameters.
    pub has_parameters: HashMap<String, bool>,
}

pub struct SuiteScript {
    /// With line feeds only.
    pub source: String,
    pub has_crlf: bool,
    /// Every identifier in it.
    pub words: HashSet<String>,
    /// The classes that descend from the framework's base, by their nesting.
    pub classes: HashMap<Vec<String>, SuiteClass>,
}

pub struct SuiteClass {
    pub members: HashSet<String>,
    /// The user's own, nearest first.
    pub bases: Vec<ClassPath>,
}

impl Catalog {
    pub fn read(dir: &Utf8Path, dialect: &Dialect, mut candidates: BTreeSet<String>) -> Result<Catalog> {
        let mut ancestry = Ancestry::new(dir);
        let mut suites = BTreeMap::new();
        while let Some(file) = candidates.pop_first() {
            if !suites.contains_key(&file)
                && let Some(suite) = read_suite(dir, &file, dialect, &mut ancestry)?
            {
                candidates.extend(suite.classes.values().flat_map(|class| &class.bases).map(|base| base.0.clone()));
                suites.insert(file, suite);
            }
        }
        let addon = dialect.base_script.split_inclusive('/').take(2).collect::<String>();
        let mut files = walk(dir, Scope::Everything);
        files.retain(|file| file.ends_with(".gd") && !file.starts_with(&addon));
        Ok(Catalog { suites, global_classes: global_classes(dir, &files), has_parameters: signatures(dir, &files) })
    }

    pub fn class(&self, (file, nesting): &ClassPath) -> Option<&SuiteClass> {
        self.suites.get(file)?.classes.get(nesting)
    }

    pub fn inherits(&self, class: &SuiteClass, member: &str) -> bool {
        class.bases.iter().filter_map(|base| self.class(base)).any(|base| base.members.contains(member))
    }
}

fn read_suite(dir: &Utf8Path, file: &str, dialect: &Dialect, ancestry: &mut Ancestry) -> Result<Option<SuiteScript>> {
    let path = dir.join(file);
    let script = Rc::new(outline(&read_source(&path)?, &format!("res://{file}"))?);
    let top = Located { file: file.into(), script, nesting: Vec::new() };
    if own_bases(top.clone(), dialect, ancestry)?.is_none() {
        return Ok(None);
    }
    let original = read_rewritable(&path).with_context(|| format!("{path} is not UTF-8, so Godot cannot load it"))?;
    let source = original.replace("\r\n", "\n");
    let parsed = Script::parse(&source);
    let mut classes = HashMap::new();
    let mut pending = vec![(top, parsed.root())];
    while let Some((class, body)) = pending.pop() {
        let inner = |member: Node<'_>| class.inner(parsed.field_text(member, "name")?);
        let definitions = children(body).into_iter().filter(|member| member.kind() == "class_definition");
        pending.extend(definitions.filter_map(|member| Some((inner(member)?, member.child_by_field_name("body")?))));
        if let Some(bases) = own_bases(class.clone(), dialect, ancestry)? {
            let declarations = children(body).into_iter().filter(|member| member.kind() != "class_name_statement");
            let members = declarations.filter_map(|member| parsed.field_text(member, "name")).map(String::from);
            classes.insert(class_path(&class).1, SuiteClass { members: members.collect(), bases });
        }
    }
    let identifiers = descendants(parsed.root()).filter(|node| node.kind() == "identifier");
    let words = identifiers.map(|node| parsed.text(node).to_owned()).collect();
    Ok(Some(SuiteScript { has_crlf: original.len() != source.len(), words, classes, source: source.clone() }))
}

/// None unless `class` descends from the framework's base.
fn own_bases(class: Located, dialect: &Dialect, ancestry: &mut Ancestry) -> Result<Option<Vec<ClassPath>>> {
    let chain = ancestry.chain(class)?;
    // The framework may have been uninstalled already.
    let names_base = |class: &Located| {
        class.class().extends.as_ref().is_some_and(|extends| match &extends.path {
            Some(path) => resolve_path(path, &class.file) == dialect.base_script,
            None => extends.names == [dialect.base_class],
        })
    };
    let precedes_base = || chain.iter().skip(1).position(|class| class.file == dialect.base_script);
    let last = chain.iter().position(names_base).or_else(precedes_base);
    Ok(last.map(|last| chain[1..=last].iter().map(class_path).collect()))
}

fn class_path(class: &Located) -> ClassPath {
    let name = |depth| Located { nesting: class.nesting[..depth].to_vec(), ..class.clone() }.class().name.clone();
    (class.file.clone(), (1..=class.nesting.len()).map(name).collect())
}

static FUNCTION: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"func +(\w+) *\((\s*\))?").expect("it is valid"));

fn signatures(dir: &Utf8Path, files: &[String]) -> HashMap<String, bool> {
    let mut has_parameters = HashMap::new();
    for source in files.iter().filter_map(|file| read_source(&dir.join(file)).ok()) {
        for function in FUNCTION.captures_iter(&source) {
            *has_parameters.entry(function[1].to_owned()).or_default() |= function.get(2).is_none();
        }
    }
    has_parameters
}

/// Whether a suite inherits a function of this name from our base classes, and so cannot declare one.
pub fn is_ours(name: &str) -> bool {
    static NAMES: LazyLock<HashSet<&str>> = LazyLock::new(|| {
        let is_base = |path: &&str| path.starts_with("src/addon/api/") || path.starts_with("src/addon/gd_test");
        let paths = embedded::FILES.iter().map(|(path, _)| *path).filter(is_base);
        let lines = paths.flat_map(|path| embedded::text(path).lines());
        lines.filter_map(|line| line.strip_prefix("static func ")?.split('(').next()).collect()
    });
    NAMES.contains(name)
}
