//! A change to one of the user's files.

use std::io::{ErrorKind, Write};

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};

use crate::cli::commands::backup_name;
use crate::host::project::Project;

const BYTE_ORDER_MARK: &str = "\u{feff}";

pub struct Edit {
    pub path: Utf8PathBuf,
    /// None for a new file.
    old: Option<String>,
    new: String,
}

impl Edit {
    /// Gives `text` the file's line endings and byte order mark. None if the file holds it already.
    pub fn new(path: Utf8PathBuf, text: &str) -> Result<Option<Edit>> {
        let old = match std::fs::read_to_string(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            other => Some(other.with_context(|| format!("cannot read {path}"))?),
        };
        let new = old.as_deref().map_or_else(|| text.to_owned(), |old| in_style_of(old, text));
        Ok(if old.as_ref() == Some(&new) { None } else { Some(Edit { path, old, new }) })
    }

    pub fn diff(&self, project: &Project) -> String {
        let name = project.relative(&self.path);
        let before = if self.old.is_some() { format!("a/{name}") } else { "/dev/null".into() };
        let diff = similar::TextDiff::from_lines(self.old.as_deref().unwrap_or_default(), &self.new);
        diff.unified_diff().header(&before, &format!("b/{name}")).to_string()
    }

    /// Returns the backup, if the file existed.
    pub fn apply(&self) -> Result<Option<Utf8PathBuf>> {
        let Edit { path, old, new } = self;
        let backup = old.as_deref().map(|old| back_up(path, old)).transpose()?;
        std::fs::create_dir_all(path.parent().context("a file lies in a directory")?)?;
        // In place, which keeps the file's mode and any link to it.
        std::fs::write(path, new).with_context(|| format!("cannot write {path}"))?;
        Ok(backup)
    }
}

fn back_up(path: &Utf8Path, text: &str) -> Result<Utf8PathBuf> {
    let backup = backup_name(format_args!("{path}.gdextest"));
    let written = std::fs::File::create_new(&backup).and_then(|mut file| file.write_all(text.as_bytes()));
    written.with_context(|| format!("cannot write {backup}"))?;
    Ok(backup)
}

/// Lines that stay keep their own ending. New ones get the one that most lines have.
fn in_style_of(old: &str, text: &str) -> String {
    let ending = if old.matches("\r\n").count() * 2 > old.matches('\n').count() { "\r\n" } else { "\n" };
    let mut styled = if old.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.to_owned() } else { String::new() };
    let (old, text) = (old.trim_start_matches(BYTE_ORDER_MARK), text.trim_start_matches(BYTE_ORDER_MARK));
    let old_lines: Vec<_> = old.split_inclusive('\n').collect();
    let (old, text) = (old.replace("\r\n", "\n"), text.replace("\r\n", "\n"));
    let [before, after] = [&old, &text].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    for change in similar::TextDiff::from_slices(&before, &after).iter_all_changes() {
        match (change.old_index(), change.new_index()) {
            (Some(kept), Some(_)) => styled += old_lines[kept],
            (None, _) => styled += &change.value().replace('\n', ending),
            (Some(_), None) => {}
        }
    }
    styled
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kept_lines_keep_their_endings_and_new_ones_follow_the_majority() {
        assert_eq!(in_style_of("\u{feff}a\r\nb\nc\r\nd", "a\nb\nc\nd\ne\n"), "\u{feff}a\r\nb\nc\r\nd\r\ne\r\n");
        assert_eq!(in_style_of("a\n", "a\r\nb\r\n"), "a\nb\n");
    }
}
