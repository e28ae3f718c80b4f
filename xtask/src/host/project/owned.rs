//! Directories that gdextest created. They carry a marker, and no other directory is ever emptied or deleted.

use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use camino::Utf8Path;

const MARKER: &str = ".gdextest-owned";
/// Files that mark the directories of Cargo, CMake, godot-cpp, gdextest and Python.
pub(super) const TOOL_MARKERS: [&str; 5] =
    ["CACHEDIR.TAG", "CMakeCache.txt", "binding_generator.py", MARKER, "pyvenv.cfg"];

/// Whether `dir` holds a tool or its output, and nothing of the project's own.
pub fn belongs_to_a_tool(dir: &Path) -> bool {
    TOOL_MARKERS.iter().chain(&["include/gdextest"]).any(|marker| dir.join(marker).exists())
}

pub fn is_ours(dir: &Utf8Path) -> bool {
    dir.join(MARKER).is_file()
}

/// Makes `dir` ours, and ignored by git. Unless `adopt` is set, it must be new, empty or ours already.
pub fn claim(dir: &Utf8Path, adopt: bool) -> Result<()> {
    std::fs::create_dir_all(dir).with_context(|| format!("cannot create {dir}"))?;
    if !adopt {
        check_claimable(dir)?;
    }
    write_once(&dir.join(MARKER), "gdextest created this directory, and may delete all of it.\n")?;
    write_once(&dir.join(".gitignore"), "*\n")
}

pub(super) fn check_claimable(dir: &Utf8Path) -> Result<()> {
    // In this order, because a run beside this one writes the marker before anything else.
    let has_files = dir.read_dir().is_ok_and(|mut entries| entries.next().is_some());
    ensure!(
        !has_files || is_ours(dir),
        "{dir} holds files that gdextest did not create; choose a new or empty directory"
    );
    Ok(())
}

/// Deletes a directory that is ours.
pub fn remove(dir: &Utf8Path) -> Result<()> {
    ensure!(is_ours(dir), "{dir} was not created by gdextest, so it stays");
    std::fs::remove_dir_all(dir).with_context(|| format!("cannot delete {dir}"))
}

/// Has `fill` write the directory `dir` unless it exists. Other runs see all of it or nothing.
pub fn fill_once(dir: &Utf8Path, fill: impl FnOnce(&Utf8Path) -> Result<()>) -> Result<()> {
    if dir.is_dir() {
        return Ok(());
    }
    let parent = dir.with_file_name("");
    std::fs::create_dir_all(&parent)?;
    let partial = tempfile::tempdir_in(parent)?;
    fill(partial.path().try_into()?)?;
    // Another run may have got there first.
    std::fs::rename(partial.path(), dir).or_else(|error| if dir.is_dir() { Ok(()) } else { Err(error.into()) })
}

pub(super) fn write_once(path: &Utf8Path, text: &str) -> Result<()> {
    if path.symlink_metadata().is_ok() {
        return Ok(());
    }
    std::fs::write(path, text).with_context(|| format!("cannot write {path}"))
}

/// Whether this user may not write in `dir`, or may not create it.
pub(super) fn is_read_only(dir: &Utf8Path) -> bool {
    let probe = dir.ancestors().find(|dir| dir.exists()).and_then(|existing| tempfile::tempfile_in(existing).err());
    probe.is_some_and(|error| matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem))
}
