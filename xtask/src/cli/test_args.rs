//! The flags of `test`, `list` and `build`.

use camino::Utf8PathBuf;
use clap::{ValueEnum, value_parser};

use crate::config::{Clock, Deny, DisplayMode, Isolation, TestConfig};
use crate::run::DebuggerKind;
use crate::sanitize::Sanitizer;
use crate::select::Division;

#[derive(clap::Args, Clone, Debug, Default)]
#[command(args_override_self = true)]
pub struct TestArgs {
    #[command(flatten, next_help_heading = "Selection")]
    pub selection: SelectionArgs,
    #[command(flatten, next_help_heading = "Running")]
    pub run: RunArgs,
    #[command(flatten, next_help_heading = "Reports")]
    pub report: crate::report::ReportArgs,
    #[command(flatten, next_help_heading = "Analyses")]
    pub coverage: crate::coverage::CoverageArgs,
    /// Change one token of a GDScript file at a time, and fail if the tests do not notice
    #[arg(long, value_name = "FILE", conflicts_with_all = ["coverage", "debug"], help_heading = "Analyses")]
    pub mutate: Option<String>,
    #[command(flatten, next_help_heading = "Building")]
    pub build: BuildArgs,
    #[command(flatten, next_help_heading = "Engine")]
    pub engine: crate::engine::EngineArgs,
    #[command(flatten)]
    pub stage: crate::stage::StageArgs,
    /// Run the tests that `gdextest archive` packed, and build nothing
    #[arg(long, value_name = "PATH", conflicts_with_all = ["update_snapshots", "release", "packages", "features"])]
    pub archive: Option<Utf8PathBuf>,
    /// Run again whenever a source file changes
    #[arg(long, conflicts_with_all = ["mutate", "archive", "list", "debug"])]
    pub watch: bool,
    /// After a failure, leave the C++ fixture in `fixture.directory`
    #[arg(long)]
    pub keep_fixture: bool,
    /// Run GDScript as it is: assert() ends its function, and a helper's missing await goes unnoticed
    #[arg(long)]
    pub no_rewrite: bool,
    /// The tool supplies the engine's trigger itself.
    #[arg(long, hide = true)]
    gdextest_run: bool,
    #[arg(skip)]
    pub engine_flags: Vec<String>,
}

#[derive(clap::Args, Clone, Debug, Default)]
pub struct SelectionArgs {
    /// Test ids, suites, source files or folders
    #[arg(value_name = "TARGET")]
    pub targets: Vec<String>,
    /// Comma-separated globs, with `-` for exclusions; for GDScript also a regular expression
    #[arg(long, alias = "gdextest-filter", value_name = "SPEC", allow_hyphen_values = true)]
    pub filter: Vec<String>,
    /// Keep only tests that have one of these tags
    #[arg(long, value_delimiter = ',')]
    pub tag: Vec<String>,
    /// Drop tests that have one of these tags
    #[arg(long, value_name = "TAG", value_delimiter = ',')]
    pub exclude_tag: Vec<String>,
    /// Keep only what failed when it last ran
    #[arg(long)]
    pub failed: bool,
    #[command(flatten)]
    pub changed: crate::changed::ChangedArgs,
    /// Run GDScript's bench_* functions instead of the tests
    #[arg(long)]
    pub bench: bool,
    /// Run part k of n, counted from 0
    #[arg(long, alias = "gdextest-shard", value_name = "k/n", value_parser = Division::parse_shard, group = "division")]
    pub shard: Option<Division>,
    /// Run part N of M, counted from 1: count:N/M or hash:N/M
    #[arg(long, value_name = "SPEC", value_parser = Division::parse_partition, group = "division")]
    pub partition: Option<Division>,
    /// Divide by the durations in an earlier --json file
    #[arg(long, value_name = "PATH", requires = "division")]
    pub balance: Option<Utf8PathBuf>,
    /// Run in an order that the seed decides
    #[arg(long, alias = "gdextest-shuffle", value_name = "SEED", num_args = 0..=1, require_equals = true, default_missing_value = "1")]
    pub shuffle: Option<i64>,
    /// Print the selection instead of running it
    #[arg(long, alias = "gdextest-list")]
    pub list: bool,
}

#[derive(clap::Args, Clone, Debug, Default)]
pub struct RunArgs {
    /// How many suites run at once [default: the cores, and more while they are idle]
    #[arg(short, long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    jobs: Option<u16>,
    /// What starts from a freshly booted engine [default: suite]
    #[arg(long)]
    isolation: Option<Isolation>,
    /// Boot a fresh process where the default is to clone one
    #[arg(long)]
    no_snapshot: bool,
    /// How engine time passes [default: real]
    #[arg(long)]
    clock: Option<Clock>,
    /// Limit on each test [default: 60000]
    #[arg(long, value_name = "MS", value_parser = value_parser!(u64).range(1..))]
    timeout: Option<u64>,
    /// Warn about a test that runs for longer
    #[arg(long, value_name = "MS", value_parser = value_parser!(u32).range(1..))]
    timeout_warn: Option<u32>,
    /// Limit on the memory of each engine [default: 4096]
    #[arg(long, value_name = "MB", value_parser = value_parser!(u64).range(1..))]
    memory_limit: Option<u64>,
    /// Extra attempts for a failing test, each in a pristine engine
    #[arg(long, value_name = "N")]
    retries: Option<u32>,
    /// Run the selection N times, to hunt flakes
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub repeat: Option<u32>,
    /// Start nothing new after a failure
    #[arg(long)]
    fail_fast: bool,
    /// Fail tests that would pass with one of these marks
    #[arg(long, value_name = "MARK", value_delimiter = ',')]
    deny: Vec<Deny>,
    /// Seed the engine's random numbers and `forall`
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Store new and changed GDScript snapshots
    #[arg(long)]
    update_snapshots: bool,
    /// Whether the engine opens a window [default: headless]
    #[arg(long, value_name = "MODE")]
    display_mode: Option<DisplayMode>,
    /// A script that extends res://addons/gdextest/worker.gd, to run GDScript suites with
    #[arg(long, value_name = "PATH")]
    harness: Option<String>,
    #[arg(long, hide = true, value_parser = value_parser!(u64).range(1..))]
    gdextest_timeout_ms: Option<u64>,
    #[arg(long, hide = true, value_parser = value_parser!(u32).range(1..))]
    gdextest_isolate_timeout_sec: Option<u32>,
    #[arg(long, hide = true)]
    gdextest_flaky_retries: Option<u32>,
}

#[derive(clap::Args, Clone, Debug, Default)]
pub struct BuildArgs {
    /// Build with the project's own optimisation flags
    #[arg(long)]
    pub release: bool,
    /// Say why each build step runs
    #[arg(long)]
    pub explain: bool,
    /// Build C and C++ with these sanitizers
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    pub sanitize: Vec<Sanitizer>,
    /// Build with full debug information, and open the one selected test in a debugger
    #[arg(long, value_name = "DEBUGGER", num_args = 0..=1, require_equals = true, default_missing_value = "auto")]
    pub debug: Option<DebuggerKind>,
    /// Set for `--coverage`.
    #[arg(skip)]
    pub counts_lines: bool,
    #[command(flatten)]
    pub cargo: crate::rust::CargoArgs,
}

impl TestArgs {
    /// The flags that a rerun of one test needs in order to see the same failure.
    pub fn behaviour_flags(&self) -> Vec<String> {
        fn name(value: impl ValueEnum) -> String {
            value.to_possible_value().expect("no value is skipped").get_name().into()
        }
        let (run, list) = (&self.run, |words: Vec<String>| (!words.is_empty()).then(|| words.join(",")));
        let valued = [
            ("--timeout", run.timeout.map(|timeout| timeout.to_string())),
            ("--memory-limit", run.memory_limit.map(|limit| limit.to_string())),
            ("--seed", run.seed.map(|seed| seed.to_string())),
            ("--clock", run.clock.map(name)),
            ("--display-mode", run.display_mode.map(name)),
            ("--deny", list(run.deny.iter().copied().map(name).collect())),
            ("--sanitize", list(self.build.sanitize.iter().copied().map(name).collect())),
            ("--features", list(self.build.cargo.features.clone())),
        ];
        let switches =
            [("--release", self.build.release), ("--bench", self.selection.bench), ("--no-rewrite", self.no_rewrite)];
        let valued = valued.into_iter().filter_map(|(flag, value)| Some([flag.into(), value?])).flatten();
        valued.chain(switches.into_iter().filter(|(_, is_on)| *is_on).map(|(flag, _)| flag.into())).collect()
    }

    /// Flags win over everything in the config.
    pub fn override_config(&self, config: &mut TestConfig) {
        let (run, selection) = (self.run.clone(), self.selection.clone());
        config.jobs = run.jobs.map(usize::from).or(config.jobs);
        config.isolation = run.isolation.unwrap_or(config.isolation);
        config.snapshot &= !run.no_snapshot;
        config.clock = run.clock.unwrap_or(config.clock);
        let whole_seconds = run.gdextest_isolate_timeout_sec.map(|seconds| u64::from(seconds) * 1000);
        config.timeout = run.timeout.or(whole_seconds).or(config.timeout);
        config.timeout_ms = run.gdextest_timeout_ms.unwrap_or(config.timeout_ms);
        config.timeout_warn = run.timeout_warn.map(u64::from).or(config.timeout_warn);
        config.memory_limit_mb = run.memory_limit.unwrap_or(config.memory_limit_mb);
        config.retries = run.retries.unwrap_or(config.retries);
        config.flaky_retries = run.gdextest_flaky_retries.unwrap_or(config.flaky_retries);
        config.fail_fast |= run.fail_fast;
        config.seed = run.seed.or(config.seed);
        config.update_snapshots |= run.update_snapshots;
        config.display_mode = run.display_mode.unwrap_or(config.display_mode);
        config.harness = run.harness.or(config.harness.take());
        replace_if_given(&mut config.deny, run.deny);
        replace_if_given(&mut config.include_tags, selection.tag);
        replace_if_given(&mut config.exclude_tags, selection.exclude_tag);
    }
}

fn replace_if_given<T>(setting: &mut Vec<T>, flag: Vec<T>) {
    if !flag.is_empty() {
        *setting = flag;
    }
}
