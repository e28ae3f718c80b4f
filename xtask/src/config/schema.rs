//! The keys of the config file and their defaults.

use std::collections::BTreeMap;

use camino::Utf8PathBuf;
use clap::ValueEnum;
use serde::{Deserialize, Serialize};

/// The `[gdextest]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub version: String,
    pub minimum_required_godot_version: String,
    pub godot: Option<String>,
    pub build_dir: Utf8PathBuf,
    pub ci_provider: String,
    /// The folder of `project.godot`, where the search would find none or several.
    pub project_path: Option<Utf8PathBuf>,
    pub tests: Sources,
    pub test: TestConfig,
    pub host: HostConfig,
    pub fixture: FixtureConfig,
    pub output: OutputConfig,
    pub build: BuildConfig,
    pub consumer_extension: ConsumerExtension,
    pub external: Vec<ExternalSuites>,
}

impl Default for Config {
    fn default() -> Self {
        Config {
            version: "1".into(),
            minimum_required_godot_version: "4.5".into(),
            godot: None,
            build_dir: "build/gdextest".into(),
            ci_provider: "github".into(),
            project_path: None,
            tests: Sources::default(),
            test: TestConfig::default(),
            host: HostConfig::default(),
            fixture: FixtureConfig::default(),
            output: OutputConfig::default(),
            build: BuildConfig::default(),
            consumer_extension: ConsumerExtension::default(),
            external: Vec::new(),
        }
    }
}

/// The C and C++ files of the test library.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sources {
    /// Unset means `tests/**/*.cpp` and the extension's own sources.
    pub sources: Option<Vec<String>>,
    pub exclude: Vec<String>,
}

/// How tests run. A profile, the environment and flags override these.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TestConfig {
    /// Limit on one wait of a native async test.
    pub timeout_ms: u64,
    /// Limit on a whole test, in seconds, unless `timeout` is set.
    pub isolate_timeout_sec: u64,
    /// Limit on a whole test, in milliseconds.
    pub timeout: Option<u64>,
    pub timeout_warn: Option<u64>,
    /// Extra attempts for a failing test that is tagged `flaky`.
    pub flaky_retries: u32,
    /// Extra attempts for any failing test.
    pub retries: u32,
    pub jobs: Option<usize>,
    pub isolation: Isolation,
    pub clock: Clock,
    /// Clone a booted engine where that is safe.
    pub snapshot: bool,
    /// Group name to globs of suites or files. Suites of one group never run at the same time.
    pub serial_groups: BTreeMap<String, Vec<String>>,
    pub fail_fast: bool,
    pub deny: Vec<Deny>,
    /// Regular expressions for engine errors that do not fail a test.
    pub allow_errors: Vec<String>,
    pub include_tags: Vec<String>,
    pub exclude_tags: Vec<String>,
    pub seed: Option<u64>,
    pub update_snapshots: bool,
    /// Globs of GDScript suites, relative to the Godot project.
    #[serde(alias = "patterns")]
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    pub plugins: Vec<String>,
    pub harness: Option<String>,
    pub display_mode: DisplayMode,
    pub godot_exe: Option<String>,
    pub reporter: ReporterKind,
    pub report: String,
    pub color: Color,
    pub raw_log: Option<Utf8PathBuf>,
    pub coverage_exclude: Vec<String>,
}

impl Default for TestConfig {
    fn default() -> Self {
        TestConfig {
            timeout_ms: 30_000,
            isolate_timeout_sec: 60,
            timeout: None,
            timeout_warn: None,
            flaky_retries: 3,
            retries: 0,
            jobs: None,
            isolation: Isolation::default(),
            clock: Clock::default(),
            snapshot: true,
            serial_groups: BTreeMap::new(),
            fail_fast: false,
            deny: Vec::new(),
            allow_errors: Vec::new(),
            include_tags: Vec::new(),
            exclude_tags: Vec::new(),
            seed: None,
            update_snapshots: false,
            include: vec!["test/**/*.gd".into(), "**/*.test.gd".into()],
            exclude: Vec::new(),
            plugins: Vec::new(),
            harness: None,
            display_mode: DisplayMode::default(),
            godot_exe: None,
            reporter: ReporterKind::default(),
            report: "cli".into(),
            color: Color::default(),
            raw_log: None,
            coverage_exclude: Vec::new(),
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct HostConfig {
    /// Unset means `runtime`, unless a custom entry or `plugin_class` needs the editor.
    pub mode: Option<HostMode>,
    pub entry_symbol: String,
    pub plugin_class: String,
    pub bootstrap: Option<Utf8PathBuf>,
}

impl Default for HostConfig {
    fn default() -> Self {
        HostConfig {
            mode: None,
            entry_symbol: "gdextest_library_init".into(),
            plugin_class: "GdextestPlugin".into(),
            bootstrap: None,
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FixtureConfig {
    pub directory: Utf8PathBuf,
    pub project_name: String,
    pub manifest_name: Option<String>,
    pub library_key: Option<String>,
    pub native_extensions: Vec<String>,
    pub assets: Vec<String>,
    pub scan_timeout_ms: u64,
}

impl Default for FixtureConfig {
    fn default() -> Self {
        FixtureConfig {
            directory: "build/gdextest/project".into(),
            project_name: "gdextest fixture".into(),
            manifest_name: None,
            library_key: None,
            native_extensions: Vec::new(),
            assets: Vec::new(),
            scan_timeout_ms: 20_000,
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct OutputConfig {
    pub directory: Utf8PathBuf,
    pub name: String,
}

impl Default for OutputConfig {
    fn default() -> Self {
        OutputConfig { directory: "bin".into(), name: "libgdextest".into() }
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BuildConfig {
    /// Extra arguments for SCons or CMake, each `identifier=value`.
    pub args: Vec<String>,
    /// Include directories, for projects with no build system to ask.
    pub include_dirs: Vec<Utf8PathBuf>,
    pub defines: Vec<String>,
    pub libraries: Vec<String>,
    /// Size limit of the build cache that all checkouts share, in megabytes.
    pub cache_limit_mb: Option<u64>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ConsumerExtension {
    pub library: Option<Utf8PathBuf>,
    pub manifest: Option<Utf8PathBuf>,
}

/// Home-made suites: scenes or `SceneTree` scripts that print their own summary.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExternalSuites {
    /// Relative to the Godot project.
    pub glob: String,
    /// A regular expression for the summary line, with the groups `pass` and `fail`.
    pub summary: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Isolation {
    /// Every test starts from a freshly booted engine
    Test,
    /// Every suite starts from a freshly booted engine
    #[default]
    #[serde(alias = "file")]
    #[value(alias = "file")]
    Suite,
    /// Suites share their worker's engine
    None,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Clock {
    #[default]
    Real,
    /// Frames advance by a fixed delta without sleeping
    Fixed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum HostMode {
    Runtime,
    Editor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Deny {
    Risky,
    Leaky,
    Flaky,
    Skipped,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum DisplayMode {
    #[default]
    Headless,
    Windowed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum ReporterKind {
    #[default]
    Pretty,
    Tap,
    Json,
    Junit,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Color {
    #[default]
    Auto,
    Always,
    Never,
}
