//! What the command line asks for, as plain data. Flags that are also config keys travel as `ProjectOptions::settings`.

use camino::Utf8PathBuf;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::coverage::Measure;
use super::select::Division;

#[derive(Clone, Debug, Default)]
pub struct ProjectOptions {
    pub project_root: Option<Utf8PathBuf>,
    pub project_path: Option<Utf8PathBuf>,
    pub framework_dir: Option<Utf8PathBuf>,
    pub profile: Option<String>,
    pub godot: Vec<String>,
    /// A `[gdextest]` table, which wins over the config and the environment.
    pub settings: serde_json::Value,
}

#[derive(Clone, Debug, Default)]
pub struct TestOptions {
    pub targets: Vec<String>,
    pub filter: Vec<String>,
    pub failed: bool,
    /// A git commit.
    pub changed_since: Option<String>,
    pub bench: bool,
    /// The `--json` file of an earlier run.
    pub compare: Option<Utf8PathBuf>,
    /// In percent.
    pub max_slowdown: Option<f64>,
    pub division: Option<Division>,
    pub balance: Option<Utf8PathBuf>,
    pub shuffle: Option<u32>,
    pub repeat: usize,
    pub coverage: bool,
    pub coverage_minimums: Vec<(Measure, f64)>,
    pub mutate: Option<String>,
    pub archive: Option<Utf8PathBuf>,
    pub watch: bool,
    /// The rounds of `watch` start when stdin asks for them, not when files change.
    pub on_request: bool,
    /// In a round whose engines are kept, the suites that have changed. The others are staged already.
    pub edited_suites: Option<Vec<String>>,
    pub remote_debug: Option<String>,
    /// Each is `FILE:LINE`.
    pub breakpoints: Vec<String>,
    pub keep_fixture: bool,
    pub no_rewrite: bool,
    pub no_auto_import: bool,
    /// The `--gdextest-*` arguments that the tool has no flag for.
    pub engine_flags: Vec<String>,
    pub build: BuildOptions,
    pub report: ReportOptions,
}

#[derive(Clone, Debug, Default)]
pub struct BuildOptions {
    pub release: bool,
    /// With `release`: optimises also where the project's own flags do not.
    pub for_benchmarks: bool,
    pub explain: bool,
    pub sanitize: Vec<Sanitizer>,
    pub debug: Option<DebuggerKind>,
    pub counts_lines: bool,
    /// Only the extensions are wanted, as they ship.
    pub skips_tests: bool,
    pub packages: Vec<String>,
    pub features: Vec<String>,
    pub all_features: bool,
    pub no_default_features: bool,
    pub locked: bool,
}

#[derive(Clone, Debug, Default)]
pub struct ReportOptions {
    pub json: Option<Utf8PathBuf>,
    pub junit: Option<Utf8PathBuf>,
    pub html_report: Option<Utf8PathBuf>,
    pub output_dir: Option<Utf8PathBuf>,
    pub no_capture: bool,
    pub verbose: bool,
    pub raw_log: Option<Utf8PathBuf>,
    /// The command that reruns a test when the test's id is added.
    pub rerun: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Sanitizer {
    Address,
    Undefined,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum DebuggerKind {
    /// `godot` for GDScript tests, and otherwise `native`
    Auto,
    /// Godot's debugger for GDScript, in the terminal
    Godot,
    /// An editor that waits for a game to debug: Godot's, or another that speaks its protocol
    Editor,
    /// Whichever of gdb and lldb is installed
    Native,
    Gdb,
    Lldb,
}

impl DebuggerKind {
    pub fn is_native(self, has_only_scripts: bool) -> bool {
        match self {
            DebuggerKind::Auto => !has_only_scripts,
            DebuggerKind::Godot | DebuggerKind::Editor => false,
            DebuggerKind::Native | DebuggerKind::Gdb | DebuggerKind::Lldb => true,
        }
    }
}
