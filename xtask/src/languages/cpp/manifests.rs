//! Matches built extensions with the project's `.gdextension` files.

use std::collections::BTreeSet;

use camino::Utf8PathBuf;

use super::{Built, CppBuild};
use crate::host::godot::{Manifest, find_manifests};
use crate::host::project::Project;
use crate::model::host::Extension;

/// Each manifest that is configured or in one of the Godot projects, with its entry symbol.
pub fn all(project: &Project) -> Vec<(Utf8PathBuf, String)> {
    let configured = project.config.consumer_extension.manifest.iter().map(|path| project.root.join(path));
    let mut paths: Vec<_> = configured.collect();
    for found in project.godot_dirs.iter().flat_map(|dir| find_manifests(dir)) {
        if !paths.contains(&found) {
            paths.push(found);
        }
    }
    // Whoever stages a broken manifest reports it.
    let with_entry = |path: Utf8PathBuf| Some((path.clone(), Manifest::read(&path).ok()?.entry_symbol().ok()?.into()));
    paths.into_iter().filter_map(with_entry).collect()
}

/// Those of `all`, and those at the top of the repository or one folder down, which a build may copy into a Godot project.
pub fn read_by_the_build(project: &Project) -> BTreeSet<Utf8PathBuf> {
    let root = glob::Pattern::escape(project.root.as_str());
    let matches = ["*.gdextension", "*/*.gdextension"].map(|pattern| glob::glob(&format!("{root}/{pattern}")));
    let near_the_top = matches.into_iter().flatten().flatten().filter_map(|path| path.ok()?.try_into().ok());
    near_the_top.chain(all(project).into_iter().map(|(path, _)| path)).collect()
}

pub(super) fn attach(project: &Project, built: Built) -> CppBuild {
    let Built { tests, extensions, sanitizer_runtimes, counted_objects, has_unoptimised_code } = built;
    let mut build =
        CppBuild { tests, sanitizer_runtimes, counted_objects, has_unoptimised_code, ..CppBuild::default() };
    if extensions.is_empty() {
        return build;
    }
    let exports = build.tests.as_ref().map(|tests| tests.exports.clone()).unwrap_or_default();
    let known = all(&exports.apply(project));
    for built in extensions {
        let own = known.iter().filter(|(_, entry_symbol)| *entry_symbol == built.entry_symbol);
        let manifests = own.map(|(path, _)| path.clone()).collect();
        let extension =
            Extension { library: built.library, entry_symbol: built.entry_symbol, manifests, origin: built.origin };
        if built.is_consumer
            && let Some(tests) = &mut build.tests
        {
            tests.consumer = Some(extension.clone());
        }
        build.extensions.push(extension);
    }
    build
}
