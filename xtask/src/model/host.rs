//! What the builders and stagers hand to the scheduler.

use std::sync::Arc;

use camino::Utf8PathBuf;

use super::preloading::Names;
use super::settings::{DisplayMode, HostMode};
use super::test_case::{HostId, TestCase};
use super::verdict::Reviewer;

/// A staged Godot project, ready to boot, that runs the tests of one provider.
#[derive(Clone, Debug)]
pub struct Host {
    pub id: HostId,
    pub project_dir: Utf8PathBuf,
    /// The folder that each engine gets a copy of: `project_dir`, or the staged checkout around it.
    pub top_dir: Utf8PathBuf,
    /// The user's Godot project, whose `writable` folders keep what tests write. None if nothing is kept.
    pub user_dir: Option<Utf8PathBuf>,
    pub names: Arc<Names>,
    pub mode: HostMode,
    pub display: DisplayMode,
    /// In the order in which they load.
    pub extensions: Vec<StagedExtension>,
    pub environment: Vec<(String, String)>,
    /// Passed after `--`.
    pub user_arguments: Vec<String>,
    pub provider: Provider,
    /// Those of every language, because any host may load any language's extension.
    pub boot_hints: Vec<BootHint>,
}

/// Explains an engine that died while booting, given its exit code and its output.
pub type BootHint = fn(Option<i32>, &str) -> Option<String>;

/// The code inside the engine that runs a host's tests. See docs/protocol.md.
#[derive(Clone, Debug, Default)]
pub struct Provider {
    /// A script's `res://` path, or the `Engine` metadata under which an extension publishes it.
    pub name: &'static str,
    /// The language's own struct, serialised.
    pub options: serde_json::Value,
    pub observers: Vec<Observer>,
    pub reviewer: Option<Arc<dyn Reviewer>>,
    /// The user's script that replaces the worker.
    pub harness: Option<String>,
    /// Its tests are not known until it has booted.
    pub lists_tests: bool,
    /// What to tell the user if it never turns up, and if the engine crashes while booting.
    pub absence_hint: Option<&'static str>,
    pub crash_hint: Option<&'static str>,
    /// Its tests start in the project's main scene.
    pub boots_main_scene: bool,
    /// Where `--debug` first stops. With None, it stops before the engine starts.
    pub debug_entry: Option<fn(&TestCase) -> DebugEntry>,
}

/// A script that the worker calls before and after each step of the provider.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Observer {
    pub script: &'static str,
    /// For the script's `_init`.
    pub argument: String,
}

/// A test's function. Its line would not do, because that also holds the code that registers the test.
#[derive(Clone, Debug)]
pub struct DebugEntry {
    pub function: String,
    /// A regular expression for lldb, where that has another name for the function.
    pub lldb_pattern: Option<String>,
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
    #[serde(skip)]
    pub origin: Origin,
}

/// What the project's own build does with an extension, as far as its build system tells.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Origin {
    /// Where it leaves the library, and then what else it makes or copies by default.
    pub outputs: Vec<Utf8PathBuf>,
    /// The version of Godot whose API the bindings are for, such as `4.5`.
    pub api_version: Option<String>,
}
