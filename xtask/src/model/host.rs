//! What the builders and stagers hand to the scheduler.

use camino::Utf8PathBuf;

use super::settings::HostMode;
use super::test_case::HostId;

/// A staged Godot project, ready to boot, that runs the tests of one provider.
#[derive(Clone, Debug)]
pub struct Host {
    pub id: HostId,
    pub project_dir: Utf8PathBuf,
    /// The folder that each engine gets a copy of: `project_dir`, or the staged checkout around it.
    pub top_dir: Utf8PathBuf,
    /// The user's Godot project, whose `writable` folders keep what tests write. None if nothing is kept.
    pub user_dir: Option<Utf8PathBuf>,
    pub mode: HostMode,
    /// In the order in which they load.
    pub extensions: Vec<StagedExtension>,
    pub environment: Vec<(String, String)>,
    /// Passed after `--`.
    pub user_arguments: Vec<String>,
    /// Added to the provider's options.
    pub options: serde_json::Map<String, serde_json::Value>,
}

#[derive(Clone, Debug)]
pub struct StagedExtension {
    /// The manifest's `res://` path.
    pub manifest: String,
    /// What to tell the user if it does not load: the chosen `[libraries]` key and path.
    pub description: String,
    pub library: Utf8PathBuf,
    /// It is someone else's, so the run starts even if the engine cannot load it.
    pub is_optional: bool,
}

impl StagedExtension {
    /// `file` is the manifest's path in the project.
    pub fn required(file: &str, library: impl Into<Utf8PathBuf>, description: String) -> StagedExtension {
        StagedExtension { manifest: format!("res://{file}"), description, library: library.into(), is_optional: false }
    }
}

/// A library that was just built, for a host to load.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Extension {
    pub library: Utf8PathBuf,
    pub entry_symbol: String,
    /// The user's manifests (absolute paths) that this library stands in for. With none, it gets one of its own.
    pub manifests: Vec<Utf8PathBuf>,
}
