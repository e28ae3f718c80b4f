//! Which of the files that git ignores a run needs all the same.
//!
//! Scripts, scenes and assets are needed if a packed file names them. Anything else may be a secret that the game reads
//! if it is there, so it is needed only if a suite names it.

use std::collections::{BTreeSet, HashSet};

use camino::{Utf8Path, Utf8PathBuf};
use rayon::prelude::*;

use crate::host::changes::{References, declared_names, is_engine_file, is_text, owner};
use crate::host::godot::res_path;
use crate::host::godot::syntax::read_source;
use crate::model::file_kinds::{MEDIA, is_any_of};
use crate::model::paths::{addon_of, file_of};

/// What the engine loads, whether or not the editor has imported it yet.
const ASSETS: &[&[&str]] = &[&MEDIA, &["jpeg", "bin", "obj", "mtl", "translation", "gdshaderinc"]];

/// A file of one Godot project.
struct File<'a> {
    path: &'a Utf8PathBuf,
    /// Relative to that project.
    name: String,
    text: String,
}

/// All that some files name.
#[derive(Default)]
struct Named {
    classes_and_uids: HashSet<String>,
    prefixes: HashSet<String>,
    by_suites: HashSet<String>,
}

/// Those of `ignored` that the `packed` files of the Godot project in `dir` need, at any depth.
pub fn among(
    ignored: &BTreeSet<Utf8PathBuf>,
    packed: &BTreeSet<Utf8PathBuf>,
    suites: &HashSet<Utf8PathBuf>,
    dir: &Utf8Path,
) -> Vec<Utf8PathBuf> {
    let mut left: Vec<_> =
        read(ignored, dir).into_iter().map(|file| (declared_names(&file.name, &file.text), file)).collect();
    if left.is_empty() {
        return Vec::new();
    }
    let declared: HashSet<String> = left.iter().flat_map(|(names, _)| names.clone()).collect();
    let (mut named, mut needed) = (Named::default(), Vec::new());
    let mut addons = HashSet::new();
    let mut newest = read(packed, dir);
    while !newest.is_empty() {
        let of = |file: &File| References::of(&file.name, &file.text, |name| declared.contains(name));
        for (file, references) in newest.iter().zip(newest.par_iter().map(of).collect::<Vec<_>>()) {
            if suites.contains(file.path) {
                named.by_suites.extend(references.prefixes.iter().cloned());
            }
            named.classes_and_uids.extend(references.names);
            named.prefixes.extend(references.prefixes);
        }
        let mut wanted = HashSet::new();
        for (names, file) in &left {
            if named.includes(file, names) || addon_of(&file.name).is_some_and(|addon| addons.contains(addon)) {
                // The uid of a script or an asset is in the file beside it.
                wanted.extend([file.name.clone(), owner(&file.name).to_owned()]);
            }
        }
        // An addon that a package manager installs finds its own parts in ways that no text shows.
        let is_installed = |addon: &&str| {
            !packed.range(dir.join(addon)..).next().is_some_and(|path| path.starts_with(dir.join(addon)))
        };
        addons.extend(wanted.iter().filter_map(|name| addon_of(name)).filter(is_installed).map(String::from));
        newest = left.extract_if(.., |(_, file)| wanted.contains(&file.name)).map(|(_, file)| file).collect();
        needed.extend(newest.iter().map(|file| file.path.clone()));
    }
    needed
}

impl Named {
    fn includes(&self, file: &File, declared_names: &[String]) -> bool {
        let path = file.name.to_lowercase();
        if !is_engine_file(file.path) && !is_any_of(file.path, ASSETS) {
            return self.by_suites.contains(&path);
        }
        // The empty prefix is left out: it stands for a computed path, and would pack every file.
        declared_names.iter().any(|name| self.classes_and_uids.contains(name))
            || (1..=path.len()).filter_map(|end| path.get(..end)).any(|start| self.prefixes.contains(start))
    }
}

fn read<'a>(paths: &'a BTreeSet<Utf8PathBuf>, dir: &Utf8Path) -> Vec<File<'a>> {
    let file = |path: &'a Utf8PathBuf| {
        let name = file_of(&res_path(path, dir)?).to_owned();
        let is_readable = is_text(&name) || name == "project.godot";
        Some(File { path, name, text: if is_readable { read_source(path).unwrap_or_default() } else { String::new() } })
    };
    paths.par_iter().filter_map(file).collect()
}
