//! What git cannot compare with any commit: the files that it ignores, and empty folders.

use std::collections::BTreeSet;
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};

use crate::host::disk::{files_of, walk_all};
use crate::host::git::Repository;
use crate::host::project::owned;
use crate::model::file_kinds::{NATIVE_SOURCES, SHARED_LIBRARIES, is_any_of};

const SETTINGS: [&str; 4] = ["gdextension", "godot", "toml", "csv"];

/// The ignored files that every test depends on, such as libraries, and that were written after the base commit.
///
/// Older ones count as unchanged. Otherwise a project with an ignored library would run every test, every time.
pub fn recently_written(
    repository: &Repository,
    root: &Utf8Path,
    inputs: &[Utf8PathBuf],
) -> Result<BTreeSet<Utf8PathBuf>> {
    let since = repository.base_time()?;
    let inputs: BTreeSet<&Utf8Path> = inputs.iter().map(AsRef::as_ref).collect();
    let affects_every_test = |path: &Utf8Path| {
        is_any_of(path, &[&NATIVE_SOURCES, &SHARED_LIBRARIES, &SETTINGS])
            || path.file_name() == Some("override.cfg")
            || inputs.contains(path)
    };
    let ignored = repository.ignored_paths(root)?;
    let files = ignored.iter().filter(|path| is_searched(path)).flat_map(|path| files_below(path));
    Ok(files.filter(|path| affects_every_test(path) && last_written(path) >= since).collect())
}

/// Every file that a script could read, also where the editor does not look. `path` itself if it is a file.
pub fn files_below(path: &Utf8Path) -> impl Iterator<Item = Utf8PathBuf> + use<> {
    files_of(&walk(path))
}

/// The same, and the empty folders, which a script may find in a listing.
pub fn files_and_empty_folders_below(dir: &Utf8Path) -> impl Iterator<Item = Utf8PathBuf> + use<> {
    let is_leaf = |entry: &ignore::DirEntry| {
        entry.file_type().is_some_and(|kind| kind.is_file())
            || entry.path().read_dir().is_ok_and(|mut entries| entries.next().is_none())
    };
    walk(dir).build().flatten().filter(is_leaf).filter_map(|entry| entry.into_path().try_into().ok())
}

fn walk(path: &Utf8Path) -> ignore::WalkBuilder {
    let is_wanted = |entry: &ignore::DirEntry| {
        entry.file_type().is_some_and(|kind| kind.is_file())
            || Utf8Path::from_path(entry.path()).is_some_and(is_searched)
    };
    let mut walk = walk_all(path);
    walk.filter_entry(is_wanted);
    walk
}

fn is_searched(path: &Utf8Path) -> bool {
    !matches!(path.file_name(), Some(".git" | ".godot")) && !owned::belongs_to_a_tool(path.as_ref())
}

/// Unpacking a download keeps the time of its last change, so the time of creation counts too.
fn last_written(path: &Utf8Path) -> SystemTime {
    let Ok(metadata) = path.metadata() else { return UNIX_EPOCH };
    metadata.modified().into_iter().chain(metadata.created()).max().unwrap_or_else(SystemTime::now)
}
