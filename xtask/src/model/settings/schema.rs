//! The keys of the config file and their defaults.

use std::collections::BTreeMap;

use camino::Utf8PathBuf;
use schemars::JsonSchema;
use serde::Deserialize;
use smart_default::SmartDefault;

use super::choices::*;
use super::rules;
use crate::model::version::{DownloadSource, VersionSpec};

/// The `[gdextest]` table.
#[derive(Clone, Debug, SmartDefault, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// The format of this file.
    #[default = "1"]
    pub version: String,
    /// The oldest engine to accept, as `N.N` or `N.N.N`.
    #[serde(deserialize_with = "rules::version")]
    #[default = "4.5"]
    pub minimum_required_godot_version: String,
    /// The engine binary.
    pub godot: Option<String>,
    /// The engine to use and install: `N.N` for any patch release, or `N.N.N`.
    #[schemars(with = "Option<String>")]
    pub godot_version: Option<VersionSpec>,
    /// Several engines, on each of which the tests run.
    #[schemars(with = "Vec<String>")]
    pub godot_versions: Vec<VersionSpec>,
    /// Where a missing engine comes from: `auto`, `official`, `debian` or the URL of a mirror of the releases.
    #[schemars(with = "String")]
    #[default(DownloadSource::Auto)]
    pub godot_source: DownloadSource,
    /// Never download an engine.
    pub offline: bool,
    /// Where builds and caches go. `clean` deletes it.
    #[serde(deserialize_with = "rules::subdirectory")]
    #[schemars(with = "String")]
    #[default = "build/gdextest"]
    pub build_dir: Utf8PathBuf,
    /// The workflow that `init --ci` writes.
    pub ci_provider: CiProvider,
    /// The folder of `project.godot`, where the search would find none or several.
    #[schemars(with = "Option<String>")]
    pub project_path: Option<Utf8PathBuf>,
    pub tests: SourceGlobs,
    pub test: TestConfig,
    pub check: CheckConfig,
    pub host: HostConfig,
    pub fixture: FixtureConfig,
    pub output: OutputConfig,
    pub build: BuildConfig,
    pub consumer_extension: ConsumerExtension,
    pub archive: ArchiveConfig,
    pub external: Vec<ExternalSuites>,
}

/// The C and C++ files of the test library.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SourceGlobs {
    /// Unset means `tests/**/*.{cpp,cc,cxx}` and the extension's own sources.
    #[serde(deserialize_with = "rules::source_globs")]
    pub sources: Option<Vec<String>>,
    /// Globs, files or directories to leave out.
    #[serde(deserialize_with = "rules::globs")]
    pub exclude: Vec<String>,
}

/// How tests run. A profile, the environment and flags override these.
#[derive(Clone, Debug, SmartDefault, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(transform = allow_patterns)]
pub struct TestConfig {
    /// Limit on one wait of a native async test.
    #[serde(deserialize_with = "rules::positive")]
    #[default = 30_000]
    pub timeout_ms: u64,
    /// Limit on a whole test, in seconds, unless `timeout` is set.
    #[serde(deserialize_with = "rules::positive")]
    #[default = 60]
    pub isolate_timeout_sec: u64,
    /// Limit on a whole test, in milliseconds.
    #[serde(deserialize_with = "rules::optional_positive")]
    pub timeout: Option<u64>,
    /// Warn about a test that runs for this many milliseconds.
    #[serde(deserialize_with = "rules::optional_positive")]
    pub timeout_warn: Option<u64>,
    /// The most memory that one engine may use, in megabytes. A test that needs more fails.
    #[serde(deserialize_with = "rules::positive")]
    #[default = 4096]
    pub memory_limit_mb: u64,
    /// Extra attempts for a failing test that is tagged `flaky`.
    #[default = 3]
    pub flaky_retries: u32,
    /// Extra attempts for any failing test.
    pub retries: u32,
    /// Engines to run at once. Unset means one for each CPU.
    #[serde(deserialize_with = "rules::optional_positive")]
    pub jobs: Option<usize>,
    pub isolation: Isolation,
    pub clock: Clock,
    /// Clone a booted engine where that is safe.
    #[default = true]
    pub snapshot: bool,
    /// Group name to globs of suites or files. Suites of one group never run at the same time.
    pub serial_groups: BTreeMap<String, Vec<String>>,
    /// Start nothing new after a failure.
    pub fail_fast: bool,
    /// Kinds of result that fail the run.
    pub deny: Vec<Deny>,
    /// Regular expressions for engine errors that do not fail a test.
    #[serde(deserialize_with = "rules::regexes")]
    pub allow_errors: Vec<String>,
    /// Keep only the tests that have one of these tags.
    pub include_tags: Vec<String>,
    /// Drop the tests that have one of these tags.
    pub exclude_tags: Vec<String>,
    /// The seed of property tests. Unset means a random one.
    pub seed: Option<u64>,
    /// Store new and changed snapshots and screenshots.
    pub update_snapshots: bool,
    /// Globs of GDScript suites, relative to the Godot project.
    #[serde(alias = "patterns", deserialize_with = "rules::globs")]
    #[default(vec!["test/**/*.gd".into(), "**/*.test.gd".into()])]
    pub include: Vec<String>,
    /// Globs of GDScript files that are not suites.
    #[serde(deserialize_with = "rules::globs")]
    pub exclude: Vec<String>,
    /// Folders of the Godot project in which what tests write is kept. Other writes to `res://` are undone.
    #[serde(deserialize_with = "rules::res_folders")]
    pub writable: Vec<String>,
    /// Copy a file for an engine only when a test changes it, where the system allows. Otherwise copy all beforehand.
    #[default = true]
    pub copy_on_write: bool,
    /// `res://` paths of scripts that every GDScript worker loads.
    pub plugins: Vec<String>,
    /// A worker script to use in place of the built-in one.
    pub harness: Option<String>,
    pub display_mode: DisplayMode,
    /// Start the project's main scene before GDScript and Rust tests, as the game does.
    pub main_scene: bool,
    /// The engine binary.
    pub godot_exe: Option<String>,
    pub reporter: ReporterKind,
    /// `cli`, `quiet` or `pretty`. It has no effect: see `reporter`.
    #[serde(deserialize_with = "rules::report")]
    #[default = "cli"]
    pub report: String,
    pub color: Color,
    /// A file for everything that the engines print.
    #[serde(deserialize_with = "rules::optional_inner_path")]
    #[schemars(with = "Option<String>")]
    pub raw_log: Option<Utf8PathBuf>,
    /// Globs of files to keep out of coverage.
    #[serde(deserialize_with = "rules::globs")]
    pub coverage_exclude: Vec<String>,
}

impl TestConfig {
    /// For a test that sets no limit of its own.
    pub fn test_limit_ms(&self) -> u64 {
        self.timeout.unwrap_or(self.isolate_timeout_sec.saturating_mul(1000))
    }
}

/// What `gdextest check` looks at.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CheckConfig {
    /// Folders in `addons/` to check although they are other people's. `*` stands for all.
    pub addons: Vec<String>,
    /// Globs of files and folders to leave out.
    #[serde(deserialize_with = "rules::globs")]
    pub exclude: Vec<String>,
}

#[derive(Clone, Debug, SmartDefault, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct HostConfig {
    /// Unset means `runtime`, unless a custom entry or `plugin_class` needs the editor.
    pub mode: Option<HostMode>,
    /// Run the C++ tests inside the Godot project, with its files and autoloads, instead of in an empty one.
    pub in_project: bool,
    /// The entry function of the test library.
    #[serde(deserialize_with = "rules::identifier")]
    #[default = "gdextest_library_init"]
    pub entry_symbol: String,
    /// The class that the entry registers for the editor.
    #[serde(deserialize_with = "rules::identifier")]
    #[default = "GdextestPlugin"]
    pub plugin_class: String,
    /// One more source file, skipped if it is absent.
    #[schemars(with = "Option<String>")]
    pub bootstrap: Option<Utf8PathBuf>,
}

#[derive(Clone, Debug, SmartDefault, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct FixtureConfig {
    /// Where a fixture that runs by hand is left.
    #[serde(deserialize_with = "rules::subdirectory")]
    #[schemars(with = "String")]
    #[default = "build/gdextest/project"]
    pub directory: Utf8PathBuf,
    /// The fixture's Godot project name.
    #[default = "gdextest fixture"]
    pub project_name: String,
    /// The test manifest's file name. Unset means the output name.
    #[serde(deserialize_with = "rules::optional_file_name")]
    pub manifest_name: Option<String>,
    /// The test manifest's `[libraries]` key.
    pub library_key: Option<String>,
    /// `res://` paths of more manifests to load.
    pub native_extensions: Vec<String>,
    /// Globs of files that keep their path under `res://`.
    #[serde(deserialize_with = "rules::inner_globs")]
    pub assets: Vec<String>,
    /// Limit on the editor's first scan.
    #[serde(deserialize_with = "rules::positive")]
    #[default = 20_000]
    pub scan_timeout_ms: u64,
}

#[derive(Clone, Debug, SmartDefault, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct OutputConfig {
    /// Where SCons puts the test library.
    #[serde(deserialize_with = "rules::inner_path")]
    #[schemars(with = "String")]
    #[default = "bin"]
    pub directory: Utf8PathBuf,
    /// The test library's base name.
    #[serde(deserialize_with = "rules::file_name")]
    #[default = "libgdextest"]
    pub name: String,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BuildConfig {
    /// Extra arguments for SCons or CMake, each `identifier=value`.
    #[serde(deserialize_with = "rules::build_arguments")]
    pub args: Vec<String>,
    /// Include directories, for projects with no build system to ask.
    #[schemars(with = "Vec<String>")]
    pub include_dirs: Vec<Utf8PathBuf>,
    /// Preprocessor definitions, each `NAME` or `NAME=value`.
    pub defines: Vec<String>,
    /// More libraries to link.
    pub libraries: Vec<String>,
    /// Size limit of the build cache that all checkouts share, in megabytes.
    pub cache_limit_mb: Option<u64>,
    /// A program that starts the compiler, such as `ccache` or `sccache`.
    pub launcher: Option<String>,
    /// Load the project's C or C++ extension as it is on disk, and never build it.
    pub prebuilt_extension: bool,
    /// The build system to ask. Unset means SCons if there is an SConstruct, else CMake if there is a CMakeLists.txt.
    pub system: Option<BuildSystem>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum BuildSystem {
    Scons,
    Cmake,
    /// Compile the files in `src/`.
    None,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ConsumerExtension {
    /// The project's built extension. Unset means the one that the manifest names.
    #[schemars(with = "Option<String>")]
    pub library: Option<Utf8PathBuf>,
    /// Its `.gdextension` file. Unset means the one near the library.
    #[schemars(with = "Option<String>")]
    pub manifest: Option<Utf8PathBuf>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ArchiveConfig {
    /// Globs, files or directories to pack although git ignores them.
    #[serde(deserialize_with = "rules::inner_globs")]
    pub include: Vec<String>,
}

/// Home-made suites: scenes or `SceneTree` scripts that run their own checks.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExternalSuites {
    /// Relative to the Godot project.
    pub glob: String,
    /// A regular expression for the summary line, with the groups `pass` and `fail`. Without it, the exit status
    /// must be 0.
    #[serde(default, deserialize_with = "rules::summary")]
    pub summary: Option<String>,
    /// A regular expression for the line of each check, with the group `name`, and a group `fail` that matches only
    /// if the check failed.
    #[serde(default, deserialize_with = "rules::check_line")]
    pub check: Option<String>,
}

/// The derived schema leaves aliases out.
fn allow_patterns(schema: &mut schemars::Schema) {
    if let Some(keys) = schema.get_mut("properties") {
        keys["patterns"] = keys["include"].clone();
    }
}
