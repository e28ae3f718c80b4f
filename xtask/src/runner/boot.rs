//! Starts a fresh engine and checks its handshake.

use std::time::Instant;

use anyhow::{Context as _, Result, bail};
use serde_json::json;

use super::protocol::WorkerEvent;
use super::running::Running;
use super::verdict::{self, Step};
use super::worker::{Silence, Worker};
use super::{Context, printed_errors};
use crate::host::process::Death;
use crate::model::host::Host;
use crate::model::settings::Clock;
use crate::model::test_case::{LanguageId, TestCase};

/// What gdtest's `harness` setting held unless the user had a worker of their own.
const GDTEST_HARNESS: &str = "addons/gdtest/gdtest_worker.gd";
const OUTPUT_TAIL_LINES: usize = 20;

/// Returns at once; the engine boots in the background until [`handshake`].
pub fn launch<'a>(context: &'a Context, host: &Host, clock: Clock) -> Result<Worker<'a>> {
    Worker::start(context, |dir| {
        std::fs::write(dir.join("setup.json"), setup(context, host, clock).to_string())
            .with_context(|| format!("cannot write to {dir}"))?;
        Running::spawn(context, dir, host, clock, &["-s", &format!("{}/main.gd", context.addon_dir)])
    })
}

fn setup(context: &Context, host: &Host, clock: Clock) -> serde_json::Value {
    let config = &context.config;
    let mut options = json!({
        "timeout_ms": config.timeout_ms,
        "isolate_timeout_sec": context.timeout(&TestCase::default()).as_secs_f64().ceil() as u64,
        "flaky_retries": config.flaky_retries,
        "seed": context.seed.to_string(),
        "update_snapshots": config.update_snapshots,
        "ci": crate::host::config::is_ci(),
        "clock": if clock == Clock::Fixed { "fixed" } else { "real" },
        "plugins": config.plugins,
    });
    options.as_object_mut().expect("made above").extend(host.options.clone());
    let harness = config.harness.as_deref().map(|path| path.trim_start_matches("res://"));
    let worker = match harness.filter(|path| *path != GDTEST_HARNESS && host.id.language == LanguageId::GDSCRIPT) {
        Some(path) => format!("res://{path}"),
        None => format!("{}/worker.gd", context.addon_dir),
    };
    let required = host.extensions.iter().filter(|extension| !extension.is_optional);
    json!({
        "provider": host.id.language,
        "worker": worker,
        "extensions": required.map(|extension| &extension.manifest).collect::<Vec<_>>(),
        // As text, because Godot's parser would turn the integers into floats.
        "options_json": options.to_string(),
        "bell": context.bell,
        "snapshot": context.support_manifest.as_ref().map_or("", |path| path.as_str()),
    })
}

pub struct Hello {
    pub tests: Vec<TestCase>,
    /// What went wrong during the boot without stopping it, such as an autoload that does not load.
    pub startup: crate::model::results::TestResult,
}

pub fn handshake(context: &Context, host: &Host, worker: &mut Worker) -> Result<Hello> {
    let (bell, extensions, listing) = match worker.next(Instant::now() + context.boot_timeout())? {
        Ok(WorkerEvent::Hello { bell, extensions, listing }) => (bell, extensions, listing),
        Ok(event) => bail!("the worker sent {event:?} before its handshake"),
        Err(silence) => bail!(explain_silence(context, host, worker, silence)),
    };
    let mut output = worker.engine.take_output(bell);
    for missing in host.extensions.iter().filter(|extension| !extensions.contains(&extension.manifest)) {
        if !missing.is_optional {
            bail!("the engine did not load {}: {}{}", missing.manifest, missing.description, tail(&output));
        }
        let reason = printed_errors::take_load_failure(&mut output, &missing.manifest);
        crate::host::stage::note_absence(&missing.manifest, reason.as_deref().unwrap_or("the engine did not load it"));
    }
    let Some(listing) = listing else {
        let cause = match host.id.language {
            LanguageId::CPP => {
                "the test library loaded but never started its run. A custom entry must register `plugin_class`, and \
                 a custom adapter must call gdextest::run_all_and_quit"
            }
            _ => "gdextest's own code did not load in this project",
        };
        bail!("{cause}{}", tail(&output));
    };
    let mut tests: Vec<TestCase> = serde_json::from_str(&listing).context("cannot read the list of tests")?;
    for test in &mut tests {
        (test.host, test.language) = (host.id, host.id.language);
        test.file = context.project.relative(test.file.as_str().into()).to_string();
    }
    let mut facts = worker.take_facts();
    if !host.extensions.is_empty() {
        printed_errors::add_from_extensions(&output, &mut facts);
    }
    let startup = Step { facts, output, ..Step::default() };
    Ok(Hello { tests, startup: verdict::judge(context, &verdict::engine_step("(startup)"), startup) })
}

fn explain_silence(context: &Context, host: &Host, worker: &mut Worker, silence: Silence) -> String {
    let stack = worker.engine.stack();
    let output = worker.engine.end();
    let mut message = match silence {
        Silence::Died(death) => format!("the engine {death} before it could run a test"),
        Silence::Quit => "the engine quit before it could run a test; does an autoload call quit()?".into(),
        Silence::TimedOut => format!("the engine timed out: it did not boot in {:?}", context.boot_timeout()),
        Silence::Interrupted => return "interrupted".into(),
    };
    let exit_code = if let Some(Death::Exit(code)) = worker.engine.death() { Some(code) } else { None };
    if let Some(explanation) = crate::languages::rust::explain_boot_failure(exit_code, &output) {
        message += &format!("\n{explanation}");
    } else if host.id.language == LanguageId::CPP && matches!(silence, Silence::Died(death) if death.is_crash()) {
        message += "\nA common cause is a Godot type (String, StringName, Variant…) in a global or static variable: \
                    it is constructed before the engine is ready. Make it a local.";
    }
    for frame in stack {
        message += &format!("\n  at {} ({}:{})", frame.function, frame.file, frame.line);
    }
    message + &tail(&output)
}

fn tail(output: &str) -> String {
    let lines: Vec<_> = output.lines().filter(|line| !line.trim().is_empty()).collect();
    match &lines[lines.len().saturating_sub(OUTPUT_TAIL_LINES)..] {
        [] => String::new(),
        last => format!("\ngdextest: godot output (tail):\n  {}", last.join("\n  ")),
    }
}
