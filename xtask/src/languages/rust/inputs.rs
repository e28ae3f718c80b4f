//! What each library was built from, according to Cargo's dependency files.

use std::collections::BTreeSet;

use camino::Utf8PathBuf;

use super::{Library, RustBuild};
use crate::host::depfile;
use crate::host::disk::real_path;
use crate::host::project::Project;

/// One library of the last build.
#[derive(Debug, Default)]
pub struct LibraryInputs {
    /// Real paths of files and folders, of the path dependencies and build scripts too.
    pub inputs: BTreeSet<Utf8PathBuf>,
    /// The positions of the libraries that are loaded for its tests, its own among them.
    pub host: Vec<usize>,
    /// The GDScript and C++ suites load it.
    pub is_shared: bool,
    /// Its tests run in the Godot project of the GDScript suites.
    pub is_in_main_project: bool,
}

impl RustBuild {
    /// None if a dependency file is missing, as in an archive.
    pub fn inputs(&self, project: &Project) -> Option<Vec<LibraryInputs>> {
        let describe = |library: &Library| {
            let is_loaded =
                |other: &Library| std::ptr::eq(other, library) || other.source.loads_beside(&library.source);
            Some(LibraryInputs {
                inputs: read_inputs(library)?,
                host: (0..self.libraries.len()).filter(|index| is_loaded(&self.libraries[*index])).collect(),
                is_shared: library.source.serves(project),
                is_in_main_project: project.godot_dir.is_some() && library.source.godot_dir == project.godot_dir,
            })
        };
        self.libraries.iter().map(describe).collect()
    }
}

fn read_inputs(library: &Library) -> Option<BTreeSet<Utf8PathBuf>> {
    let rule = std::fs::read_to_string(library.extension.library.with_extension("d")).ok()?;
    let listed: Vec<_> = depfile::prerequisites(&rule)?.into_iter().map(Utf8PathBuf::from).collect();
    // With `build.dep-info-basedir`, paths are relative to a folder that is not known here.
    if !listed.iter().all(|path| path.has_root()) {
        return None;
    }
    // A build script need not say what it reads. Cargo then takes its whole package for its input.
    let packages = listed.iter().filter(|path| path.ends_with("build.rs")).filter_map(|script| script.parent());
    let all = listed.iter().map(Utf8PathBuf::as_path).chain(packages);
    Some(all.map(|path| real_path(path).unwrap_or_else(|_| path.into())).collect())
}
