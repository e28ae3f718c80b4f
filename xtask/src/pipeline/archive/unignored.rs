//! Which files git does not ignore.

use std::collections::HashSet;

use camino::{Utf8Path, Utf8PathBuf};

use crate::host::git;

/// The files below `dir` that are tracked, or that `git add` would take.
pub fn files(dir: &Utf8Path) -> HashSet<Utf8PathBuf> {
    let arguments = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
    let Ok(listed) = git::output(dir, &arguments) else { return read_ignore_files(dir) };
    let mut found = HashSet::new();
    for path in listed.split_terminator('\0').map(|name| dir.join(name)) {
        // Git lists a repository inside another as one entry.
        if path != dir && path.join(".git").exists() && !path.is_symlink() {
            found.extend(files(&path));
        } else {
            found.insert(path);
        }
    }
    found
}

/// Without git or a repository, a `.gitignore` still says what is private.
fn read_ignore_files(dir: &Utf8Path) -> HashSet<Utf8PathBuf> {
    let is_in_repository = dir.ancestors().any(|above| above.join(".git").exists());
    let mut walk = ignore::WalkBuilder::new(dir);
    walk.hidden(false).ignore(false).parents(is_in_repository).require_git(is_in_repository).current_dir(dir);
    let entries = walk.filter_entry(|entry| entry.file_name() != ".git").build().flatten();
    entries.filter_map(|entry| entry.into_path().try_into().ok()).collect()
}
