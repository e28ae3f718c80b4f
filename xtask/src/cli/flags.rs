//! The flags that several commands share. `options` turns them into plain data.

use anyhow::{Context, Result};
use camino::Utf8PathBuf;
use clap::value_parser;

use super::choices::choice;
use super::spellings::EarlierFlags;
use crate::model::options::{DebuggerKind, Sanitizer};
use crate::model::paths::HTML_REPORT;
use crate::model::select::Division;
use crate::model::settings::{Clock, Color, Deny, DisplayMode, Isolation, ReporterKind};

#[derive(clap::Args, Debug)]
#[command(args_override_self = true)]
pub struct TestFlags {
    #[command(flatten, next_help_heading = "Selection")]
    pub selection: SelectionFlags,
    #[command(flatten, next_help_heading = "Running")]
    pub run: RunFlags,
    /// Import no assets; use those that are imported already
    #[arg(long)]
    pub no_auto_import: bool,
    /// Run the tests that `gdextest archive` packed, and build nothing
    #[arg(long, value_name = "PATH", conflicts_with_all = ["update_snapshots", "release", "packages", "features"])]
    pub archive: Option<Utf8PathBuf>,
    /// Run again whenever a source file changes
    #[arg(long, conflicts_with_all = ["mutate", "archive", "list", "debug"])]
    pub watch: bool,
    /// For the editor panel: run once for each line of stdin, a JSON array of targets, and keep the engines in between
    #[arg(long, hide = true, conflicts_with_all = ["watch", "mutate", "archive", "list", "debug"])]
    pub on_request: bool,
    /// After a failure, leave the C++ fixture in `fixture.directory`
    #[arg(long)]
    pub keep_fixture: bool,
    /// Run GDScript unchanged: a failed assert() ends only its own function, and a missing await goes unnoticed
    #[arg(long)]
    pub no_rewrite: bool,
    #[command(flatten, next_help_heading = "Reports")]
    pub report: ReportFlags,
    /// Count the lines, branches and functions that the tests run, and write coverage/lcov.info
    #[arg(long, help_heading = "Analyses")]
    pub coverage: bool,
    /// Fail if fewer than this percentage of lines ran
    #[arg(long, value_name = "PCT", requires = "coverage", value_parser = percentage, help_heading = "Analyses")]
    pub min_coverage: Option<f64>,
    /// Fail if fewer than this percentage of branches were taken
    #[arg(long, value_name = "PCT", requires = "coverage", value_parser = percentage, help_heading = "Analyses")]
    pub min_branch_coverage: Option<f64>,
    /// Fail if fewer than this percentage of functions were called
    #[arg(long, value_name = "PCT", requires = "coverage", value_parser = percentage, help_heading = "Analyses")]
    pub min_function_coverage: Option<f64>,
    /// Keep these files out of coverage; a glob that starts with ! puts files back in
    #[arg(long, value_name = "GLOB", value_delimiter = ',', help_heading = "Analyses")]
    pub coverage_exclude: Vec<String>,
    /// Change one token of a GDScript file at a time, and fail if the tests do not notice
    #[arg(long, value_name = "FILE", conflicts_with_all = ["coverage", "debug"], help_heading = "Analyses")]
    pub mutate: Option<String>,
    /// Compare the timings with those in an earlier --json file
    #[arg(long, value_name = "PATH", help_heading = "Analyses")]
    pub compare: Option<Utf8PathBuf>,
    /// Fail if a median time has grown by more than this percentage since the --compare file
    #[arg(long, value_name = "PCT", requires = "compare", value_parser = growth, help_heading = "Analyses")]
    pub max_slowdown: Option<f64>,
    #[command(flatten, next_help_heading = "Building")]
    pub build: BuildFlags,
    /// Where the editor of --debug=editor waits [default: tcp://127.0.0.1:6007]
    #[arg(long, value_name = "ADDRESS", requires = "debug", help_heading = "Debugging")]
    pub remote_debug: Option<String>,
    /// Stop at this line of a script under --debug (repeatable)
    #[arg(long = "breakpoint", value_name = "FILE:LINE", requires = "debug", help_heading = "Debugging")]
    pub breakpoints: Vec<String>,
    #[command(flatten, next_help_heading = "Engine")]
    pub engine: EngineFlags,
    #[command(flatten)]
    pub earlier: EarlierFlags,
    #[arg(skip)]
    pub engine_flags: Vec<String>,
}

#[derive(clap::Args, Debug)]
pub struct SelectionFlags {
    /// Test ids, suites, source files or folders
    #[arg(value_name = "TARGET")]
    pub targets: Vec<String>,
    /// Comma-separated globs, with `-` for exclusions; for GDScript also a regular expression
    #[arg(long, value_name = "SPEC", allow_hyphen_values = true)]
    pub filter: Vec<String>,
    /// Run only the tests that have one of these tags
    #[arg(long, value_delimiter = ',')]
    pub tag: Vec<String>,
    /// Deselect the tests that have one of these tags
    #[arg(long, value_name = "TAG", value_delimiter = ',')]
    pub exclude_tag: Vec<String>,
    /// Run only the tests that failed when they last ran
    #[arg(long)]
    pub failed: bool,
    /// Run only the tests that uncommitted changes may affect
    #[arg(long, conflicts_with = "changed_since")]
    pub changed_only: bool,
    /// Run only the tests that the changes since a git commit may affect
    #[arg(long, value_name = "REF")]
    pub changed_since: Option<String>,
    /// Run the benchmarks instead of the tests, one at a time and in an optimised build
    #[arg(long)]
    pub bench: bool,
    /// Run shard k of n, counted from 0
    #[arg(long, value_name = "k/n", value_parser = Division::parse_shard, group = "division")]
    pub shard: Option<Division>,
    /// Run shard N of M, counted from 1: count:N/M or hash:N/M
    #[arg(long, value_name = "SPEC", value_parser = Division::parse_partition, group = "division")]
    pub partition: Option<Division>,
    /// Make the shards equally long, going by the durations in an earlier --json file
    #[arg(long, value_name = "PATH", requires = "division")]
    pub balance: Option<Utf8PathBuf>,
    /// Run in an order that the seed decides
    #[arg(long, value_name = "SEED", num_args = 0..=1, require_equals = true, default_missing_value = "1")]
    pub shuffle: Option<i64>,
    /// Print the selection instead of running it
    #[arg(long)]
    pub list: bool,
}

#[derive(clap::Args, Debug)]
pub struct RunFlags {
    /// How many suites run at once [default: the cores, and more while they are idle]
    #[arg(short, long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    pub jobs: Option<u16>,
    /// What starts from a freshly booted engine [default: suite]
    #[arg(long, value_parser = choice::<Isolation>())]
    pub isolation: Option<Isolation>,
    /// Boot each engine instead of cloning or reusing one. This has nothing to do with stored snapshots
    #[arg(long)]
    pub no_snapshot: bool,
    /// How engine time passes [default: real]
    #[arg(long, value_parser = choice::<Clock>())]
    pub clock: Option<Clock>,
    /// Time limit of each test [default: 60000]
    #[arg(long, value_name = "MS", value_parser = value_parser!(u64).range(1..))]
    pub timeout: Option<u64>,
    /// Warn about a test that runs for longer than this
    #[arg(long, value_name = "MS", value_parser = value_parser!(u32).range(1..))]
    pub timeout_warn: Option<u32>,
    /// Memory limit of each engine [default: 4096]
    #[arg(long, value_name = "MB", value_parser = value_parser!(u64).range(1..))]
    pub memory_limit: Option<u64>,
    /// Extra attempts for a failing test, each in a freshly booted engine
    #[arg(long, value_name = "N")]
    pub retries: Option<u32>,
    /// Run the selection N times, to find flaky tests
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub repeat: Option<u32>,
    /// Start no more tests after a failure
    #[arg(long)]
    pub fail_fast: bool,
    /// Fail tests that would pass with one of these marks
    #[arg(long, value_name = "MARK", value_delimiter = ',', value_parser = choice::<Deny>())]
    pub deny: Vec<Deny>,
    /// Seed the engine's random numbers and `forall`
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Store new and changed snapshots and screenshots
    #[arg(long)]
    pub update_snapshots: bool,
    /// Whether the engine opens a window [default: headless]
    #[arg(long, value_name = "MODE", value_parser = choice::<DisplayMode>())]
    pub display_mode: Option<DisplayMode>,
    /// A script that extends res://addons/gdextest/worker.gd, to run GDScript suites with
    #[arg(long, value_name = "PATH")]
    pub harness: Option<String>,
}

#[derive(clap::Args, Debug)]
pub struct BuildFlags {
    /// Build with the project's own optimisation flags
    #[arg(long)]
    pub release: bool,
    /// Say why each build step runs
    #[arg(long)]
    pub explain: bool,
    /// Build C and C++ with these sanitizers
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = choice::<Sanitizer>())]
    pub sanitize: Vec<Sanitizer>,
    /// Open the selected test in a debugger: Godot's own for GDScript, gdb or lldb for native code
    #[arg(long, value_name = "DEBUGGER", num_args = 0..=1, require_equals = true, default_missing_value = "auto", value_parser = choice::<DebuggerKind>(), help_heading = "Debugging")]
    pub debug: Option<DebuggerKind>,
    /// Run the Rust tests of this package only (repeatable)
    #[arg(short = 'p', long = "package", value_name = "NAME", help_heading = "Cargo")]
    pub packages: Vec<String>,
    /// Cargo features to enable, separated by commas or spaces
    #[arg(short = 'F', long, value_name = "FEATURES", help_heading = "Cargo")]
    pub features: Vec<String>,
    /// Enable every Cargo feature
    #[arg(long, help_heading = "Cargo")]
    pub all_features: bool,
    /// Leave out the `default` Cargo feature
    #[arg(long, help_heading = "Cargo")]
    pub no_default_features: bool,
    /// Fail if Cargo.lock would change
    #[arg(long, help_heading = "Cargo")]
    pub locked: bool,
}

#[derive(clap::Args, Debug)]
pub struct ReportFlags {
    /// The format of the report on stdout
    #[arg(long, value_parser = choice::<ReporterKind>())]
    pub reporter: Option<ReporterKind>,
    /// Write the results as JSON
    #[arg(long, value_name = "PATH")]
    pub json: Option<Utf8PathBuf>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "PATH")]
    pub junit: Option<Utf8PathBuf>,
    /// Write one HTML file that needs no network, and add the run to the history
    #[arg(long, value_name = "PATH", num_args = 0..=1, default_missing_value = HTML_REPORT)]
    pub html_report: Option<Utf8PathBuf>,
    /// Write the JSON events to numbered files in DIR in place of stdout
    #[arg(long, value_name = "DIR")]
    pub output_dir: Option<Utf8PathBuf>,
    /// When to colour the report
    #[arg(long, value_name = "WHEN", value_parser = choice::<Color>())]
    pub color: Option<Color>,
    /// Show the engine's output as it comes
    #[arg(long)]
    pub no_capture: bool,
    /// Print all of the engine's output after the report
    #[arg(long)]
    pub verbose: bool,
    /// Save all of the engine's output
    #[arg(long, value_name = "PATH")]
    pub raw_log: Option<Utf8PathBuf>,
}

#[derive(clap::Args, Debug)]
pub struct EngineFlags {
    /// The engine: a binary, or a version such as 4.5. Repeat it to run on several
    #[arg(long, visible_alias = "godot-exe", value_name = "PATH|VERSION")]
    pub godot: Vec<String>,
    /// Never download an engine
    #[arg(long)]
    pub offline: bool,
}

#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Project")]
pub struct ProjectFlags {
    /// Look for the project root from here, not from the working directory
    #[arg(long, global = true, value_name = "DIR")]
    pub project_root: Option<Utf8PathBuf>,
    /// The Godot project: the folder of project.godot
    #[arg(long, global = true, value_name = "DIR")]
    pub project_path: Option<Utf8PathBuf>,
    /// A gdextest checkout to take the C++ framework from, in place of the built-in copy
    #[arg(long, global = true, value_name = "DIR")]
    pub framework_dir: Option<Utf8PathBuf>,
    /// Apply the settings under [profile.NAME] in the config
    #[arg(long, global = true, value_name = "NAME")]
    pub profile: Option<String>,
}

fn percentage(text: &str) -> Result<f64> {
    let number = text.trim_end_matches('%').parse().ok();
    number.filter(|number| (0.0..=100.0).contains(number)).context("expected a number from 0 to 100")
}

fn growth(text: &str) -> Result<f64> {
    let number = text.trim_end_matches('%').parse().ok();
    number.filter(|number| (0.0..f64::INFINITY).contains(number)).context("expected a percentage of 0 or more")
}
