//! Tells the project's own extensions, which have to load, from other people's.

use camino::Utf8Path;
use rayon::prelude::*;

use super::tree::Tree;
use crate::host::disk::is_same_file;
use crate::host::godot::{Manifest, Scope, walk};
use crate::host::project::Project;
use crate::model::file_kinds::{NATIVE_SOURCES, has_suffix};
use crate::model::paths::file_of;

const FOREIGN_FOLDERS: [&str; 7] = ["addons", "extern", "external", "thirdparty", "third_party", "vendor", "plugins"];

/// The manifests of the Godot project in `dir`: its own, and other people's.
pub fn manifests_by_owner(project: &Project, dir: &Utf8Path) -> (Vec<String>, Vec<String>) {
    let tree = Tree::scan(dir, Default::default());
    let manifests = tree.files.iter().filter(|file| file.ends_with(".gdextension")).cloned();
    manifests.partition(|file| !is_foreign(project, &tree, file))
}

/// Whether the manifest `file` came from elsewhere: it lies in a folder such as `addons`, and the project does not build it.
pub fn is_foreign(project: &Project, tree: &Tree, file: &str) -> bool {
    let path = tree.dir.join(file);
    if !lies_in_foreign_folder(tree.dir, file) || is_configured(project, &path) {
        return false;
    }
    let Ok(manifest) = Manifest::read(&path) else { return true };
    let is_built_beside_the_project = |library: &crate::host::godot::Library| {
        library.path.starts_with(&project.root) && !library.path.starts_with(tree.dir)
    };
    !manifest.libraries(tree.dir).iter().any(is_built_beside_the_project)
        && !manifest.entry_symbol().is_ok_and(|symbol| is_in_own_sources(project, tree, symbol))
}

pub fn is_configured(project: &Project, manifest: &Utf8Path) -> bool {
    let extras = project.config.fixture.native_extensions.iter().map(|path| file_of(path));
    let places = || [&project.root].into_iter().chain(&project.godot_dir);
    let mut configured: Vec<_> = extras.flat_map(|file| places().map(move |dir| dir.join(file))).collect();
    configured.extend(crate::host::consumer::manifest(project).ok().flatten().map(|consumer| consumer.path));
    configured.iter().any(|path| is_same_file(path, manifest))
}

fn lies_in_foreign_folder(dir: &Utf8Path, file: &str) -> bool {
    let mut folders = Utf8Path::new(file).ancestors().skip(1).filter(|folder| *folder != "");
    folders.any(|folder| {
        FOREIGN_FOLDERS.iter().any(|name| folder.ends_with(name)) || dir.join(folder).join(".git").exists()
    })
}

fn is_in_own_sources(project: &Project, tree: &Tree, entry_symbol: &str) -> bool {
    let Ok(definition) = regex::bytes::Regex::new(&format!(r"\b{}\s*\(", regex::escape(entry_symbol))) else {
        return false;
    };
    let is_in = |dir: &Utf8Path, files: &[String]| {
        let sources = files.par_iter().filter(|file| has_suffix(file.as_ref(), &NATIVE_SOURCES));
        let own = sources.filter(|file| !lies_in_foreign_folder(dir, file) && !file.starts_with("godot-cpp/"));
        own.any(|file| std::fs::read(dir.join(file)).is_ok_and(|source| definition.is_match(&source)))
    };
    is_in(tree.dir, &tree.files)
        || (project.root != tree.dir && is_in(&project.root, &walk(&project.root, Scope::OwnFiles)))
}
