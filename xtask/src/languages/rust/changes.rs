//! Which Rust libraries a change goes into, and which tests load them.
//!
//! A library is one unit: any of its files may define a class or a trait's implementation, which no test has to name.

use std::collections::{BTreeSet, HashSet};

use camino::{Utf8Path, Utf8PathBuf};

use super::{Library, RustBuild};
use crate::host::changes::is_prose;
use crate::host::depfile;
use crate::host::disk::real_path;
use crate::host::project::Project;

pub struct ChangedLibraries<'a> {
    libraries: &'a [LibraryInputs],
    /// For each library, a changed file that it is built from.
    causes: Vec<Option<Utf8PathBuf>>,
    /// A file other than Rust source has changed, which a test may read as it runs.
    has_other_changes: bool,
}

impl<'a> ChangedLibraries<'a> {
    /// Takes the Rust sources whose whole reach is known out of `changed`.
    ///
    /// Below the folders `accounted_for`, a source that is in none of the libraries reaches no engine.
    pub fn new(
        libraries: &'a [LibraryInputs],
        accounted_for: &[Utf8PathBuf],
        changed: &mut BTreeSet<Utf8PathBuf>,
    ) -> ChangedLibraries<'a> {
        let mut causes = vec![None; libraries.len()];
        changed.retain(|path| {
            let real = real_path(path).ok();
            let is_input = |library: &LibraryInputs| {
                real.as_ref().unwrap_or(path).ancestors().any(|file| library.inputs.contains(file))
            };
            for (_, cause) in libraries.iter().zip(&mut causes).filter(|(library, _)| is_input(library)) {
                cause.get_or_insert_with(|| path.clone());
            }
            // A removed file is in no list, though it may have been a build script.
            !(path.extension() == Some("rs") && real.is_some() && accounted_for.iter().any(|dir| path.starts_with(dir)))
        });
        ChangedLibraries { libraries, causes, has_other_changes: !changed.iter().all(|path| is_prose(path)) }
    }

    /// A change to a library that the GDScript and C++ suites load.
    pub fn shared_cause(&self) -> Option<&Utf8PathBuf> {
        let shared = self.libraries.iter().zip(&self.causes).filter(|(library, _)| library.is_shared);
        shared.filter_map(|(_, cause)| cause.as_ref()).next()
    }

    /// The Rust sources of all libraries.
    pub fn sources(&self) -> HashSet<&Utf8Path> {
        let inputs = self.libraries.iter().flat_map(|library| &library.inputs);
        inputs.map(Utf8PathBuf::as_path).filter(|path| path.extension() == Some("rs")).collect()
    }

    /// Whether the tests in the source `file` are affected by more than the files of the main Godot project.
    pub fn affect(&self, file: &Utf8Path) -> bool {
        let file = real_path(file).unwrap_or_else(|_| file.into());
        let owners: Vec<_> = self.libraries.iter().filter(|library| library.inputs.contains(&file)).collect();
        let is_affected = |library: &&LibraryInputs| {
            library.host.iter().any(|loaded| self.causes[*loaded].is_some())
                || self.has_other_changes && !library.is_in_main_project
        };
        match owners[..] {
            [] => self.has_other_changes || self.causes.iter().any(Option::is_some),
            _ => owners.iter().any(is_affected),
        }
    }
}

/// What one library of the last build was built from, according to Cargo's dependency files.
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
            let is_loaded = |other: &Library| std::ptr::eq(other, library) || other.loads_beside(library);
            Some(LibraryInputs {
                inputs: read_inputs(library)?,
                host: (0..self.libraries.len()).filter(|index| is_loaded(&self.libraries[*index])).collect(),
                is_shared: library.serves(project),
                is_in_main_project: project.godot_dir.is_some() && library.source.godot_dir == project.godot_dir,
            })
        };
        self.libraries.iter().map(describe).collect()
    }
}

fn read_inputs(library: &Library) -> Option<BTreeSet<Utf8PathBuf>> {
    let listed: Vec<_> = if library.is_test_target {
        library.test_target_inputs.clone()?
    } else {
        let rule = std::fs::read_to_string(library.extension.library.with_extension("d")).ok()?;
        depfile::prerequisites(&rule)?.into_iter().map(Utf8PathBuf::from).collect()
    };
    // With `build.dep-info-basedir`, paths are relative to a folder that is not known here.
    if !listed.iter().all(|path| path.has_root()) {
        return None;
    }
    // A build script need not say what it reads. Cargo then takes its whole package for its input.
    let packages = listed.iter().filter(|path| path.ends_with("build.rs")).filter_map(|script| script.parent());
    let all = listed.iter().map(Utf8PathBuf::as_path).chain(packages);
    Some(all.map(|path| real_path(path).unwrap_or_else(|_| path.into())).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILES: usize = 9;
    const LIBRARIES: usize = 4;

    #[test]
    fn no_test_that_loads_a_changed_library_is_missed() {
        let dir = tempfile::tempdir().unwrap();
        let root = real_path(Utf8Path::from_path(dir.path()).unwrap()).unwrap();
        let file = |index: usize| root.join(format!("dir {index}/file.{}", if index == 0 { "md" } else { "rs" }));
        for path in (0..FILES).map(file) {
            std::fs::create_dir(path.parent().unwrap()).and_then(|()| std::fs::write(&path, "")).unwrap();
        }
        let test_file = |library: usize| root.join(format!("tests_{library}.rs"));

        let mut spared = 0;
        for seed in 0..400 {
            let random = &mut fastrand::Rng::with_seed(seed);
            let reads: Vec<_> = (0..LIBRARIES).map(|_| random.choose_multiple(0..FILES, 2)).collect();
            let library = |index: usize| {
                // A build script watches a whole folder.
                let inputs = [file(reads[index][0]), file(reads[index][1]).parent().unwrap().into(), test_file(index)];
                let host = vec![index, random.usize(..LIBRARIES)];
                LibraryInputs { inputs: inputs.into(), host, is_shared: random.bool(), is_in_main_project: true }
            };
            let libraries: Vec<_> = (0..LIBRARIES).map(library).collect();
            let victim = random.usize(..FILES);
            let mut changed = BTreeSet::from([file(victim)]);
            let impact = ChangedLibraries::new(&libraries, std::slice::from_ref(&root), &mut changed);

            let is_rebuilt = |index: usize| reads[index].contains(&victim);
            for (index, library) in libraries.iter().enumerate() {
                let must_run = library.host.iter().any(|loaded| is_rebuilt(*loaded));
                assert_eq!(impact.affect(&test_file(index)), must_run, "seed {seed}: {index} of {libraries:#?}");
                spared += usize::from(!must_run);
            }
            let scripts_must_run = (0..LIBRARIES).any(|index| libraries[index].is_shared && is_rebuilt(index));
            assert_eq!(impact.shared_cause().is_some(), scripts_must_run, "seed {seed}");
            assert_eq!(impact.affect(&root.join("unknown.rs")), (0..LIBRARIES).any(is_rebuilt), "seed {seed}");
            assert_eq!(changed.is_empty(), victim != 0, "seed {seed}");
        }
        assert!(spared > 400, "{spared}");
    }
}
