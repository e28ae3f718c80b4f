//! Turns flags into the plain options and settings that the other layers take.

use serde_json::{Value, json};

use super::flags::{BuildFlags, EngineFlags, ProjectFlags, ReportFlags, TestFlags};
use crate::model::coverage::Measure;
use crate::model::options::{BuildOptions, ProjectOptions, ReportOptions, TestOptions};
use crate::model::settings::Color;

impl ProjectFlags {
    /// `settings` is a `[gdextest]` table.
    pub fn options(&self, engine: Option<&EngineFlags>, mut settings: Value) -> ProjectOptions {
        if engine.is_some_and(|engine| engine.offline) {
            settings["offline"] = true.into();
        }
        let ProjectFlags { project_root, project_path, framework_dir, profile } = self.clone();
        let godot = engine.map(|engine| engine.godot.clone()).unwrap_or_default();
        ProjectOptions { project_root, project_path, framework_dir, profile, godot, settings }
    }
}

impl BuildFlags {
    pub fn options(self) -> BuildOptions {
        BuildOptions {
            release: self.release,
            for_benchmarks: false,
            explain: self.explain,
            sanitize: self.sanitize,
            debug: self.debug,
            counts_lines: false,
            skips_tests: false,
            packages: self.packages,
            features: self.features,
            all_features: self.all_features,
            no_default_features: self.no_default_features,
            locked: self.locked,
        }
    }
}

impl TestFlags {
    pub fn options(self, project: &ProjectFlags) -> (ProjectOptions, TestOptions) {
        let place = project.options(Some(&self.engine), json!({ "test": self.settings() }));
        let (rerun, selection) = (self.rerun_command(project), self.selection);
        let ReportFlags { json, junit, html_report, output_dir, no_capture, verbose, raw_log, .. } = self.report;
        let minimums = [
            (Measure::Lines, self.min_coverage),
            (Measure::Branches, self.min_branch_coverage),
            (Measure::Functions, self.min_function_coverage),
        ];
        let options = TestOptions {
            targets: selection.targets,
            filter: selection.filter,
            failed: selection.failed,
            changed_since: if selection.changed_only { Some("HEAD".into()) } else { selection.changed_since },
            bench: selection.bench,
            compare: self.compare,
            max_slowdown: self.max_slowdown,
            division: selection.shard.or(selection.partition),
            balance: selection.balance,
            shuffle: selection.shuffle.map(|seed| seed as u32),
            repeat: self.run.repeat.unwrap_or(1) as usize,
            coverage: self.coverage,
            coverage_minimums: minimums
                .into_iter()
                .filter_map(|(measure, minimum)| Some((measure, minimum?)))
                .collect(),
            mutate: self.mutate,
            archive: self.archive,
            watch: self.watch || self.on_request,
            on_request: self.on_request,
            edited_suites: None,
            remote_debug: self.remote_debug,
            breakpoints: self.breakpoints,
            keep_fixture: self.keep_fixture,
            no_rewrite: self.no_rewrite,
            no_auto_import: self.no_auto_import,
            engine_flags: self.engine_flags,
            build: BuildOptions {
                release: self.build.release || selection.bench,
                for_benchmarks: selection.bench,
                ..self.build.options()
            },
            report: ReportOptions { json, junit, html_report, output_dir, no_capture, verbose, raw_log, rerun },
        };
        (place, options)
    }

    /// The keys of `[gdextest.test]` that the flags set.
    fn settings(&self) -> Value {
        let TestFlags { run, selection, earlier, .. } = self;
        let if_given = |is_given: bool, value: bool| if is_given { Some(value) } else { None };
        let mut settings = given(json!({
            // Benchmarks that run side by side slow each other down.
            "jobs": run.jobs.or(selection.bench.then_some(1)),
            "isolation": run.isolation,
            "snapshot": if_given(run.no_snapshot, false),
            "clock": run.clock,
            "timeout": run.timeout.or(earlier.gdextest_isolate_timeout_sec.map(|seconds| u64::from(seconds) * 1000)),
            "timeout_ms": earlier.gdextest_timeout_ms,
            "timeout_warn": run.timeout_warn,
            "memory_limit_mb": run.memory_limit,
            "retries": run.retries,
            "flaky_retries": earlier.gdextest_flaky_retries,
            "fail_fast": if_given(run.fail_fast, true),
            "seed": run.seed,
            "update_snapshots": if_given(run.update_snapshots, true),
            "display_mode": run.display_mode,
            "harness": run.harness,
            "deny": run.deny,
            "include_tags": selection.tag,
            "exclude_tags": selection.exclude_tag,
            "coverage_exclude": self.coverage_exclude,
            "reporter": self.report.reporter,
            "color": self.report.color.filter(|color| *color != Color::Auto),
        }));
        if self.build.debug.is_some() {
            // One engine runs the test once, and nothing gives up while a person looks at it.
            let once = json!({ "snapshot": false, "jobs": 1, "isolation": "suite", "retries": 0, "flaky_retries": 0 });
            let patient = json!({ "timeout": i32::MAX, "timeout_ms": i32::MAX, "timeout_warn": i32::MAX - 1 });
            settings.extend(given(once).into_iter().chain(given(patient)));
        }
        settings.into()
    }

    /// The command as the user would type it, with the flags that one test needs in order to fail in the same way.
    fn rerun_command(&self, project: &ProjectFlags) -> Vec<String> {
        let program = std::env::var("GDEXTEST_INVOKED_AS").ok().and_then(|words| shlex::split(&words));
        let is_xtask = std::env::args_os().nth(1).is_some_and(|first| first == "gdextest");
        let default = if is_xtask { "cargo xtask gdextest" } else { "gdextest" };
        let mut words = program.unwrap_or_else(|| default.split(' ').map(String::from).collect());
        words.push("test".into());
        let run = &self.run;
        // Of several, each result names its own.
        let only_engine = if let [only] = &self.engine.godot[..] { Some(only) } else { None };
        let valued = [
            ("--project-root", json!(project.project_root)),
            ("--project-path", json!(project.project_path)),
            ("--framework-dir", json!(project.framework_dir)),
            ("--profile", json!(project.profile)),
            ("--archive", json!(self.archive)),
            ("--godot", json!(only_engine)),
            ("--timeout", json!(run.timeout)),
            ("--memory-limit", json!(run.memory_limit)),
            ("--seed", json!(run.seed)),
            ("--clock", json!(run.clock)),
            ("--display-mode", json!(run.display_mode)),
            ("--harness", json!(run.harness)),
            ("--deny", json!(run.deny)),
            ("--sanitize", json!(self.build.sanitize)),
            ("--features", json!(self.build.features)),
        ];
        for (flag, value) in valued.iter().filter(|(_, value)| is_given(value)) {
            words.extend([flag.to_string(), spell(value)]);
        }
        let switches = [
            ("--release", self.build.release),
            ("--bench", self.selection.bench),
            ("--no-rewrite", self.no_rewrite),
            ("--no-auto-import", self.no_auto_import),
            ("--all-features", self.build.all_features),
            ("--no-default-features", self.build.no_default_features),
        ];
        words.extend(switches.into_iter().filter(|(_, is_on)| *is_on).map(|(flag, _)| flag.into()));
        words
    }
}

/// The entries of `table` whose flag was given.
pub fn given(table: Value) -> serde_json::Map<String, Value> {
    let Value::Object(entries) = table else { return Default::default() };
    entries.into_iter().filter(|(_, value)| is_given(value)).collect()
}

fn is_given(value: &Value) -> bool {
    !value.is_null() && value.as_array().is_none_or(|items| !items.is_empty())
}

fn spell(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(spell).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}
