//! The user's own files, which no engine may change.
//!
//! A path through `res://` leads to a private copy. One from `PWD` or `__FILE__` does not, and since reads are not
//! watched, it cannot be sent there either: a test would read the old file after writing the new one. So it is refused.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::stand_ins::{Destination, Use};
use crate::host::project::{Project, user_cache_dir};
use crate::model::paths::SNAPSHOT_FOLDER;
use crate::model::paths::file_of;

/// For a project that is at `/`, as in some containers.
const SYSTEM_FOLDERS: [&str; 4] = ["/dev", "/proc", "/run", "/sys"];
/// An instrumented library writes its counters wherever it was compiled.
const COUNTER_SUFFIXES: [&str; 2] = ["gcda", "profraw"];

pub struct UserFiles {
    root: PathBuf,
    /// The root, and the Godot project, which may lie outside it.
    guarded: Vec<PathBuf>,
    /// Folders in which engines may write all the same.
    open: Vec<PathBuf>,
    keeps_snapshots: bool,
}

impl UserFiles {
    /// A mutant is broken on purpose, so it may change neither snapshots nor `writable` folders.
    pub fn of(project: &Project, is_for_mutants: bool) -> Result<UserFiles> {
        let guarded: Vec<PathBuf> = project.godot_dir.iter().chain([&project.root]).map(resolved).collect();
        let mut open =
            vec![resolved(std::env::temp_dir()), resolved(user_cache_dir()?), resolved(project.build_dir_path()?)];
        open.extend(SYSTEM_FOLDERS.map(PathBuf::from));
        open.retain(|folder| !guarded.iter().any(|dir| dir != folder && dir.starts_with(folder)));
        if !is_for_mutants {
            for folder in &project.config.test.writable {
                open.extend(guarded.iter().map(|dir| resolved(dir.join(file_of(folder)))));
            }
        }
        Ok(UserFiles { root: project.root.clone().into(), guarded, open, keeps_snapshots: !is_for_mutants })
    }

    /// The name of the user's file that a call would change, if any.
    pub fn harmed_by(&self, destination: &Destination, purpose: Use) -> Option<String> {
        let Destination { path, links } = destination;
        if !purpose.changes_something() {
            return None;
        }
        // What the project links to is the user's too.
        let is_in_project = links.iter().chain([path]).any(|place| self.guards(place));
        let moves_project = purpose == Use::Move && self.guarded.iter().any(|dir| dir.starts_with(path));
        if !(is_in_project || moves_project) || self.is_open(path) || fails_anyway(path, purpose) {
            return None;
        }
        let inside = path.strip_prefix(&self.root).ok().filter(|inside| !inside.as_os_str().is_empty());
        Some(inside.unwrap_or(path).display().to_string())
    }

    fn guards(&self, path: &Path) -> bool {
        self.guarded.iter().any(|dir| path.starts_with(dir)) && !self.is_open(path)
    }

    fn is_open(&self, path: &Path) -> bool {
        let is_output_folder = |folder: &Path| {
            // Cargo marks its `target` with that file.
            folder.join("CACHEDIR.TAG").exists()
                || folder.ends_with("__pycache__")
                || self.keeps_snapshots && folder.ends_with(SNAPSHOT_FOLDER)
        };
        let holds_project = |folder: &Path| self.guarded.iter().any(|dir| dir.starts_with(folder));
        self.open.iter().any(|folder| path.starts_with(folder))
            || COUNTER_SUFFIXES.iter().any(|suffix| path.extension() == Some(suffix.as_ref()))
            || path.ancestors().take_while(|folder| !holds_project(folder)).any(is_output_folder)
    }
}

/// The kernel's own answer matters then. To make a folder with its parents, programs try to make each of those.
fn fails_anyway(path: &Path, purpose: Use) -> bool {
    let exists = path.symlink_metadata().is_ok();
    match purpose {
        Use::Create => exists,
        Use::Remove | Use::RemoveListed | Use::Move => !exists,
        _ => false,
    }
}

/// `path` with the links resolved in as much of it as exists.
fn resolved(path: impl AsRef<Path>) -> PathBuf {
    let path = path.as_ref();
    match (path.canonicalize(), path.parent(), path.file_name()) {
        (Ok(real), ..) => real,
        (Err(_), Some(parent), Some(name)) => resolved(parent).join(name),
        _ => path.into(),
    }
}
