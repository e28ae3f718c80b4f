//! What the reporters know of the command line and the project.

use camino::Utf8PathBuf;

use crate::model::options::ReportOptions;
use crate::model::settings::{ReporterKind, TestConfig};

pub struct Setup {
    pub options: ReportOptions,
    pub config: TestConfig,
    pub folders: ProjectFolders,
}

impl Setup {
    pub fn reporter(&self) -> ReporterKind {
        if self.options.output_dir.is_some() { ReporterKind::Json } else { self.config.reporter }
    }
}

/// Where the paths in results start.
#[derive(Clone, Debug, Default)]
pub struct ProjectFolders {
    pub root: Utf8PathBuf,
    pub godot_dir: Utf8PathBuf,
}

impl ProjectFolders {
    /// The absolute path of a `res://` or root-relative `file`.
    pub fn path(&self, file: &str) -> Option<Utf8PathBuf> {
        match file.strip_prefix("res://") {
            Some(resource) => Some(self.godot_dir.join(resource)),
            None if file.is_empty() => None,
            None => Some(self.root.join(file)),
        }
    }
}
