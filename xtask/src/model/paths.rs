//! Paths as text: `res://` paths, globs, and where in a project the tool leaves its outputs.

use anyhow::{Context, Result};
use camino::{Utf8Component, Utf8Path, Utf8PathBuf};
use globset::{GlobBuilder, GlobSet};

/// The path in a project of one of the addon's files. It is a macro so that constants can be made of it.
macro_rules! in_addon {
    ($file:literal) => {
        concat!("addons/gdextest/", $file)
    };
}
pub(crate) use in_addon;

pub const ADDON_FOLDER: &str = in_addon!("");
/// Suites that were written for gdtest name its addon.
pub const GDTEST_ADDON_FOLDER: &str = "addons/gdtest/";
pub const LCOV_FILE: &str = "coverage/lcov.info";
pub const HTML_REPORT: &str = "gdtest-report.html";
pub const HISTORY_FOLDER: &str = ".gdtest-history";
/// Beside a suite, it holds the stored values and screenshots.
pub const SNAPSHOT_FOLDER: &str = "__snapshots__";

pub fn is_snapshot(path: &Utf8Path) -> bool {
    path.iter().any(|name| name == SNAPSHOT_FOLDER)
}

/// A `res://` path as a path relative to the project.
pub fn file_of(res_path: &str) -> &str {
    res_path.trim_start_matches("res://")
}

/// Such as `addons/name/`, if `file` is in an addon.
pub fn addon_of(file: &str) -> Option<&str> {
    let inside = file.strip_prefix("addons/")?;
    Some(&file[.."addons/".len() + inside.find('/')? + 1])
}

/// Matches paths relative to the project. `*` stays inside one folder.
pub fn globs(patterns: &[impl AsRef<str>]) -> Result<GlobSet> {
    let compile = |pattern: &str| {
        let glob = GlobBuilder::new(file_of(pattern).trim_start_matches("./")).literal_separator(true).build();
        glob.with_context(|| format!("`{pattern}` is not a valid glob"))
    };
    Ok(GlobSet::new(patterns.iter().map(|pattern| compile(pattern.as_ref())).collect::<Result<Vec<_>>>()?)?)
}

/// `file` without `.` and `..`, and relative if it lies below `root`.
pub fn source_path(file: &str, root: &Utf8Path) -> String {
    let path = without_dots(file.as_ref());
    below(root, &path).into()
}

/// Removes `.` and `..` without following links.
pub fn without_dots(written: &Utf8Path) -> Utf8PathBuf {
    let mut path = Utf8PathBuf::new();
    for component in written.components() {
        match component {
            Utf8Component::CurDir => {}
            Utf8Component::ParentDir if path.file_name().is_some() => _ = path.pop(),
            other => path.push(other),
        }
    }
    path
}

/// `path` without `root`, if it lies inside. Windows gets `/` too, so that reports from all systems can be merged.
pub fn below(root: &Utf8Path, path: &Utf8Path) -> Utf8PathBuf {
    match path.strip_prefix(root) {
        Ok(inside) if cfg!(windows) => inside.as_str().replace('\\', "/").into(),
        Ok(inside) => inside.into(),
        Err(_) => path.into(),
    }
}
