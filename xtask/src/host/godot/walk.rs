//! Lists a project's files the way the editor's scan does.

use std::fs::FileType;

use camino::{Utf8Path, Utf8PathBuf};
use rayon::prelude::*;

use crate::host::disk::real_path;

/// A folder that holds one of these is not part of the project around it. Cargo's `target` holds the last.
const FOREIGN_MARKERS: [&str; 3] = [".gdignore", "project.godot", "CACHEDIR.TAG"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// All that the editor scans.
    Everything,
    /// The same without links and `addons` folders.
    OwnFiles,
}

/// The files below `dir`, as sorted relative paths with `/`. Hidden and unreadable folders are not entered.
pub fn walk(dir: &Utf8Path, scope: Scope) -> Vec<String> {
    let mut files = walk_folder(dir, "", scope, &[]);
    files.sort_unstable();
    files
}

fn walk_folder(root: &Utf8Path, prefix: &str, scope: Scope, followed: &[Utf8PathBuf]) -> Vec<String> {
    let dir = root.join(prefix);
    let entries: Vec<(String, FileType)> = (dir.read_dir().into_iter().flatten().flatten())
        .filter_map(|entry| Some((entry.file_name().into_string().ok()?, entry.file_type().ok()?)))
        .collect();
    if !prefix.is_empty() && entries.iter().any(|(name, _)| FOREIGN_MARKERS.contains(&name.as_str())) {
        return Vec::new();
    }
    let mut files = Vec::new();
    let mut folders = Vec::new();
    for (name, kind) in entries.into_iter().filter(|(name, _)| !name.starts_with('.')) {
        if kind.is_file() {
            files.push(format!("{prefix}{name}"));
        } else if kind.is_dir() && (scope == Scope::Everything || name != "addons") {
            folders.push((format!("{prefix}{name}/"), followed.to_vec()));
        } else if kind.is_symlink() && scope == Scope::Everything {
            let Ok(target) = real_path(dir.join(&name)) else { continue };
            let leads_back = || real_path(&dir).is_ok_and(|here| here.starts_with(&target));
            if target.is_file() {
                files.push(format!("{prefix}{name}"));
            } else if !followed.contains(&target) && !leads_back() {
                folders.push((format!("{prefix}{name}/"), [followed, &[target]].concat()));
            }
        }
    }
    files.par_extend(folders.par_iter().flat_map_iter(|(prefix, followed)| walk_folder(root, prefix, scope, followed)));
    files
}
