//! Finds the files that results name.

use camino::Utf8PathBuf;

use crate::host::project::Project;

#[derive(Clone, Debug, Default)]
pub struct Sources {
    pub root: Utf8PathBuf,
    pub godot_dir: Utf8PathBuf,
}

impl Sources {
    pub fn of(project: &Project) -> Sources {
        let root = project.root.clone();
        Sources { godot_dir: project.godot_dir.clone().unwrap_or_else(|| root.clone()), root }
    }

    /// The absolute path of a `res://` or root-relative `file`.
    pub fn path(&self, file: &str) -> Option<Utf8PathBuf> {
        match file.strip_prefix("res://") {
            Some(resource) => Some(self.godot_dir.join(resource)),
            None => (!file.is_empty()).then(|| self.root.join(file)),
        }
    }
}
