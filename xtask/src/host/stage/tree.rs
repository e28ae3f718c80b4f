//! A Godot project as it is on disk.

use camino::Utf8Path;

use crate::host::godot::{ConfigFile, Scope, data_folder, walk};
use crate::model::paths::ADDON_FOLDER;

pub const SETTINGS_FILE: &str = "project.godot";

pub struct Tree<'a> {
    pub dir: &'a Utf8Path,
    /// Sorted and relative.
    pub files: Vec<String>,
    pub settings: ConfigFile,
}

impl Tree<'_> {
    pub fn scan(dir: &Utf8Path, settings: ConfigFile) -> Tree<'_> {
        let mut files = walk(dir, Scope::Everything);
        files.retain(|file| !file.starts_with(ADDON_FOLDER));
        Tree { dir, files, settings }
    }

    pub fn has(&self, file: &str) -> bool {
        self.files.binary_search_by(|known| known.as_str().cmp(file)).is_ok()
    }

    /// `.godot`, as a relative path.
    pub fn data_folder(&self) -> &'static Utf8Path {
        data_folder(&self.settings).into()
    }
}
