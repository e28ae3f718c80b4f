//! Report files: complete or absent, never stale, and never in the place of a file of the user's.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};

pub use super::kinds::Kind;
use crate::model::file_kinds::is_source;

/// Makes room for each report. One that is refused does not leave the others stale.
pub fn make_room_for_all<'a>(reports: impl IntoIterator<Item = (&'a Option<Utf8PathBuf>, Kind)>) -> Result<()> {
    let reports: Vec<_> = reports.into_iter().filter_map(|(path, kind)| Some((path.as_deref()?, kind))).collect();
    let outcomes: Vec<_> = reports.iter().map(|(path, kind)| make_room(path, *kind)).collect();
    for (index, (path, _)) in reports.iter().enumerate() {
        let is_shared = reports[..index].iter().any(|(other, _)| other == path);
        let is_stream = path.exists() && !path.is_file();
        ensure!(!is_shared || is_stream, "two reports would go to {path}; give each flag a path of its own");
    }
    outcomes.into_iter().collect()
}

/// Removes the report of this kind that an earlier run left at `path`, and refuses any other file that is not empty.
pub fn make_room(path: &Utf8Path, kind: Kind) -> Result<()> {
    ensure!(!path.is_dir(), "cannot write a report to {path}: it is a directory; name a file");
    // `--json tests/a.gd` is a slip, and must not cost the user that file.
    ensure!(
        !is_source(path),
        "refusing to write a report over {path}, which is named like a source file; give the flag a path of its own"
    );
    let has_contents = path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0);
    ensure!(
        !has_contents || Kind::of(path) == Some(kind),
        "refusing to replace {path}, which is not {}; name another path, or move the file away",
        kind.name()
    );
    let cleared = match (path.is_file(), path.is_symlink()) {
        (true, false) => fs::remove_file(path),
        (true, true) => File::create(path).map(drop),
        (false, _) => Ok(()),
    };
    cleared.with_context(|| format!("cannot remove the old {path}"))
}

pub fn write(path: &Utf8Path, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let fill = |file: &File| {
        let mut out = BufWriter::new(file);
        contents(&mut out).and_then(|()| out.flush())
    };
    let write = || {
        // A link, a pipe or a device has to stay what it is.
        if path.symlink_metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return fill(&File::create(path)?);
        }
        // Opened by hand, because tempfile's own mode would hide the file from other users.
        let partial = tempfile::Builder::new().make_in(create_parent(path)?, |path| File::create_new(path))?;
        fill(partial.as_file())?;
        // Closed first, since the editor panel on Windows cannot read a file that is open for writing.
        Ok(partial.into_temp_path().persist(path)?)
    };
    write().with_context(|| format!("cannot write {path}"))
}

pub(super) fn create_parent(path: &Utf8Path) -> io::Result<Utf8PathBuf> {
    let parent = Utf8Path::new(".").join(path).with_file_name("");
    fs::create_dir_all(&parent).map(|()| parent)
}
