//! The files that git ignores, and so cannot compare with any commit.

use std::collections::BTreeSet;
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};

use super::git::Repository;
use crate::host::project::owned;
use crate::model::file_kinds::{NATIVE_SOURCES, has_suffix};

const LIBRARIES: [&str; 3] = ["so", "dll", "dylib"];
const SETTINGS: [&str; 4] = ["gdextension", "godot", "toml", "csv"];

/// The ignored files that every test depends on, such as libraries, and that were written after the base commit.
///
/// To hold all of them in doubt would select every test of a project that has one, every time.
pub fn recent_foundations(
    repository: &Repository,
    root: &Utf8Path,
    inputs: &[Utf8PathBuf],
) -> Result<BTreeSet<Utf8PathBuf>> {
    let since = repository.base_time()?;
    let inputs: BTreeSet<&Utf8Path> = inputs.iter().map(AsRef::as_ref).collect();
    let is_foundation = |path: &Utf8Path| {
        [&NATIVE_SOURCES[..], &LIBRARIES, &SETTINGS].iter().any(|suffixes| has_suffix(path, suffixes))
            || path.file_name() == Some("override.cfg")
            || inputs.contains(path)
    };
    let ignored = repository.ignored_paths(root)?;
    let files = ignored.iter().filter(|path| is_searched(path)).flat_map(|path| files_below(path));
    Ok(files.filter(|path| is_foundation(path) && last_written(path) >= since).collect())
}

/// Every file that a script could read, also where the editor does not look. `path` itself if it is a file.
pub fn files_below(path: &Utf8Path) -> impl Iterator<Item = Utf8PathBuf> + use<> {
    let is_wanted = |entry: &ignore::DirEntry| {
        entry.file_type().is_some_and(|kind| kind.is_file())
            || Utf8Path::from_path(entry.path()).is_some_and(is_searched)
    };
    let walk =
        ignore::WalkBuilder::new(path).standard_filters(false).follow_links(true).filter_entry(is_wanted).build();
    let files = walk.flatten().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
    files.filter_map(|entry| entry.into_path().try_into().ok())
}

fn is_searched(path: &Utf8Path) -> bool {
    !matches!(path.file_name(), Some(".git" | ".godot")) && !owned::is_a_tools(path.as_ref())
}

/// Unpacking a download keeps the time of its last change, so the time of creation counts too.
fn last_written(path: &Utf8Path) -> SystemTime {
    let Ok(metadata) = path.metadata() else { return UNIX_EPOCH };
    metadata.modified().into_iter().chain(metadata.created()).max().unwrap_or_else(SystemTime::now)
}
