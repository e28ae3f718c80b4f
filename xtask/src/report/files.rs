//! Report files: complete or absent, and never stale.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};

use anyhow::{Context, Result, ensure};
use camino::Utf8Path;

use crate::disk::fill_atomically;
use crate::file_kinds::is_source;

/// Removes what an earlier run left at `path`.
pub fn clear(path: &Utf8Path) -> Result<()> {
    ensure!(!path.is_dir(), "cannot write a report to {path}: it is a directory; name a file");
    // `--json tests/a.gd` is a slip, and must not cost the user that file.
    ensure!(
        !is_source(path),
        "refusing to write a report over {path}, which is named like a source file; give the flag a path of its own"
    );
    let cleared = match (path.is_file(), path.is_symlink()) {
        (true, false) => fs::remove_file(path),
        (true, true) => File::create(path).map(drop),
        (false, _) => Ok(()),
    };
    cleared.with_context(|| format!("cannot remove the old {path}"))
}

pub fn write(path: &Utf8Path, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    // A link, a pipe or a device has to stay what it is.
    if path.symlink_metadata().is_ok_and(|metadata| !metadata.is_file()) {
        let fill = |mut out: BufWriter<File>| contents(&mut out).and_then(|()| out.flush());
        return File::create(path).map(BufWriter::new).and_then(fill).with_context(|| format!("cannot write {path}"));
    }
    fill_atomically(path, |out| Ok(contents(out)?))
}
