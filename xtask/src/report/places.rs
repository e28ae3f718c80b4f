//! Spells the places in a result as paths that a terminal or an IDE can open.

use std::sync::LazyLock;

use camino::{Utf8Path, Utf8PathBuf};
use regex::{Captures, Regex};

use super::setup::ProjectFolders;
use super::text::location;
use crate::model::text::pattern;

/// A script's line in a message. Only a whole line of the message shows where a path with spaces ends.
static SCRIPT_LINE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?m)^(called from )(res://.+)(:\d+)$|()(res://[^\s"']+)(:\d+)"#));

/// The default leaves places as they are, for results that come from files.
#[derive(Default)]
pub struct Places {
    folders: Option<ProjectFolders>,
    current_dir: Utf8PathBuf,
}

impl Places {
    pub fn new(folders: &ProjectFolders) -> Places {
        let current_dir = dunce::canonicalize(".").ok().and_then(|dir| dir.try_into().ok());
        Places { folders: Some(folders.clone()), current_dir: current_dir.unwrap_or_default() }
    }

    /// `file` is a `res://` path, one from the project's root, or one of the engine's own sources.
    pub fn file(&self, file: &str) -> String {
        match self.folders.as_ref().and_then(|folders| folders.path(file)) {
            Some(path) if path.is_file() => self.shortened(&path),
            _ => file.into(),
        }
    }

    pub fn line(&self, file: &str, line: u32) -> String {
        location(&self.file(file), line)
    }

    pub fn shortened(&self, path: &Utf8Path) -> String {
        crate::model::paths::below(&self.current_dir, path).into()
    }

    pub fn in_message(&self, message: &str) -> String {
        let spell = |found: &Captures| {
            let (_, [before, file, line]) = found.extract();
            format!("{before}{}{line}", self.file(file))
        };
        SCRIPT_LINE.replace_all(message, spell).into_owned()
    }
}
