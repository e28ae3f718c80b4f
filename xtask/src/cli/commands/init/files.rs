//! Writes into the user's project without losing anything.

use anyhow::{Context, Result};
use camino::Utf8Path;

use crate::cli::commands::{backup_name, print};
use crate::host::project::Project;

pub fn announce(project: &Project, action: &str, path: &Utf8Path) -> Result<()> {
    print(format_args!("gdextest: {action} {}\n", project.relative(path)))
}

/// Writes a file that the user goes on to edit. An existing one is replaced only with `force`.
pub fn offer(project: &Project, path: &Utf8Path, text: &str, force: bool) -> Result<()> {
    let existing = read(path)?;
    if existing.is_some() && !force {
        return announce(project, "keeping existing", path);
    }
    if existing.is_some_and(|existing| existing != text.as_bytes()) {
        set_aside(project, path)?;
    }
    write(path, text.as_bytes())?;
    announce(project, "wrote", path)
}

/// The contents with the line ends that git may have changed put back; None if there is no such file.
pub fn read(path: &Utf8Path) -> Result<Option<Vec<u8>>> {
    if path.symlink_metadata().is_err() {
        return Ok(None);
    }
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {path}"))?;
    let as_text = |text: String| text.trim_start_matches('\u{feff}').replace("\r\n", "\n").into_bytes();
    Ok(Some(String::from_utf8(bytes).map_or_else(|binary| binary.into_bytes(), as_text)))
}

pub fn write(path: &Utf8Path, bytes: &[u8]) -> Result<()> {
    let write = || std::fs::create_dir_all(path.with_file_name("")).and_then(|()| std::fs::write(path, bytes));
    write().with_context(|| format!("cannot write {path}"))
}

/// Renames `path` to the first free backup name.
pub fn set_aside(project: &Project, path: &Utf8Path) -> Result<()> {
    let backup = backup_name(path);
    std::fs::rename(path, &backup).with_context(|| format!("cannot rename {path}"))?;
    announce(project, "kept the old file as", &backup)
}
