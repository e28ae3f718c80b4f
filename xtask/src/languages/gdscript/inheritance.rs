//! Follows `extends` from a suite to the classes that it takes tests and hooks from.

use std::collections::HashMap;
use std::rc::Rc;

use anyhow::Result;
use camino::Utf8Path;

use super::outline::{Class, outline};
use crate::host::godot::syntax::read_source;
use crate::host::godot::{Scope, global_classes, resolve_path, walk};

/// The usual suite extends one of these, which spares it the search for its base.
const BASES_WITHOUT_TESTS: [&str; 4] = ["GdTest", "GdTestCompatGdUnit", "RefCounted", "Node"];

/// A class, and the file that it is in.
#[derive(Clone)]
pub struct Located {
    pub file: String,
    pub script: Rc<Class>,
    /// The inner classes that lead from the script to it.
    pub nesting: Vec<usize>,
}

impl Located {
    /// The script in `file` itself, not one of its inner classes.
    pub fn top(file: &str, script: Class) -> Located {
        Located { file: file.into(), script: Rc::new(script), nesting: Vec::new() }
    }

    pub fn class(&self) -> &Class {
        self.nesting.iter().fold(&self.script, |class, &index| &class.classes[index])
    }

    pub fn inner(&self, name: &str) -> Option<Located> {
        let index = self.class().classes.iter().position(|class| class.name == name)?;
        Some(Located { nesting: [&self.nesting[..], &[index]].concat(), ..self.clone() })
    }

    /// Its name after those of the classes around it. Empty for a script.
    pub fn dotted_name(&self) -> String {
        let scopes = std::iter::successors(Some(self.clone()), Located::outer).take(self.nesting.len());
        let mut names: Vec<_> = scopes.map(|scope| scope.class().name.clone()).collect();
        names.reverse();
        names.join(".")
    }

    /// A name that no other class of the project has, such as `test/a.gd::Inner`.
    pub fn title(&self) -> String {
        format!("{}::{}", self.file, self.dotted_name())
    }

    /// The classes in it, at any depth.
    pub fn inner_classes(&self) -> Vec<Located> {
        let inner = self.class().classes.iter().filter_map(|class| self.inner(&class.name));
        inner.flat_map(|class| [class.inner_classes(), vec![class]].concat()).collect()
    }

    fn outer(&self) -> Option<Located> {
        Some(Located { nesting: self.nesting.split_last()?.1.to_vec(), ..self.clone() })
    }
}

pub struct Ancestry<'a> {
    project_dir: &'a Utf8Path,
    bases: HashMap<String, Rc<Class>>,
    /// Class name or `uid://` to file. Built on first use, since it reads every script.
    files_by_name: Option<HashMap<String, String>>,
}

impl Ancestry<'_> {
    pub fn new(project_dir: &Utf8Path) -> Ancestry<'_> {
        Ancestry { project_dir, bases: HashMap::new(), files_by_name: None }
    }

    /// `class`, then each base that is a script of the project. A broken chain is for the engine to report.
    pub fn chain(&mut self, class: Located) -> Result<Vec<Located>> {
        let mut chain = vec![class];
        while let Some(base) = self.base(&chain[chain.len() - 1])? {
            if chain.iter().any(|seen| seen.file == base.file && seen.nesting == base.nesting) {
                break;
            }
            chain.push(base);
        }
        Ok(chain)
    }

    fn base(&mut self, class: &Located) -> Result<Option<Located>> {
        let Some(extends) = &class.class().extends else { return Ok(None) };
        let (start, inner_names) = match (&extends.path, extends.names.split_first()) {
            (Some(path), _) => (self.script_at(path, &class.file)?, &extends.names[..]),
            (None, Some((name, rest))) => (self.named(name, class)?, rest),
            (None, None) => return Ok(None),
        };
        Ok(start.and_then(|start| inner_names.iter().try_fold(start, |outer, name| outer.inner(name))))
    }

    fn named(&mut self, name: &str, from: &Located) -> Result<Option<Located>> {
        for scope in std::iter::successors(Some(from.clone()), Located::outer) {
            if let Some(inner) = scope.inner(name) {
                return Ok(Some(inner));
            }
            if let Some((_, path)) = scope.class().preloads.iter().find(|(constant, _)| constant == name) {
                return self.script_at(path, &from.file);
            }
        }
        if BASES_WITHOUT_TESTS.contains(&name) { Ok(None) } else { self.global(name) }
    }

    fn script_at(&mut self, written: &str, from: &str) -> Result<Option<Located>> {
        if written.starts_with("uid://") { self.global(written) } else { self.script(resolve_path(written, from)) }
    }

    fn global(&mut self, name: &str) -> Result<Option<Located>> {
        let project_dir = self.project_dir;
        let files_by_name = self.files_by_name.get_or_insert_with(|| {
            let files = walk(project_dir, Scope::Everything);
            let uids = files.iter().filter_map(|file| {
                let script = file.strip_suffix(".uid")?;
                Some((read_source(&project_dir.join(file)).ok()?.trim().to_owned(), script.to_owned()))
            });
            let classes = global_classes(project_dir, &files).into_iter().rev();
            classes.map(|class| (class.name, class.file)).chain(uids).collect()
        });
        files_by_name.get(name).cloned().map_or(Ok(None), |file| self.script(file))
    }

    fn script(&mut self, file: String) -> Result<Option<Located>> {
        if !self.bases.contains_key(&file) {
            let Ok(source) = read_source(&self.project_dir.join(&file)) else { return Ok(None) };
            self.bases.insert(file.clone(), Rc::new(outline(&source, &format!("res://{file}"))?));
        }
        Ok(Some(Located { script: self.bases[&file].clone(), file, nesting: Vec::new() }))
    }
}
