//! Starts a fresh engine and checks its handshake.

use std::time::Instant;

use anyhow::{Context as _, Result, anyhow, bail};
use serde::Serialize;
use serde_json::json;

use super::cloning::buses;
use super::context::Context;
use super::engine_process::EngineProcess;
use super::printed_errors;
use super::protocol::WorkerEvent;
use super::worker::{Silence, Worker};
use crate::host::process::Death;
use crate::host::stage::main_scene;
use crate::model::exit::Interrupted;
use crate::model::facts::Fact;
use crate::model::host::Host;
use crate::model::results::TestResult;
use crate::model::settings::{Clock, HostMode};
use crate::model::test_case::TestCase;

const OUTPUT_TAIL_LINES: usize = 20;

/// Returns at once; the engine boots in the background until [`handshake`].
pub fn launch<'a>(context: &'a Context, host: &Host, clock: Clock) -> Result<Worker<'a>> {
    let host = &buses::hidden_from(host);
    Worker::start(context, |dir| {
        std::fs::write(dir.join("setup.json"), setup(context, host, clock).to_string())
            .with_context(|| format!("cannot write to {dir}"))?;
        let main_loop = format!("{}/main.gd", context.judge.addon_dir);
        let main: &[&str] = if host.provider.boots_main_scene { &[] } else { &["-s", &main_loop] };
        EngineProcess::spawn(context, dir, host, clock, main)
    })
}

/// What every provider is told, followed by the options of its own language.
#[derive(Serialize)]
struct ProviderOptions<'a> {
    provider: &'a str,
    timeout_ms: u64,
    isolate_timeout_sec: u64,
    flaky_retries: u32,
    seed: String,
    clock: Clock,
    main_scene: bool,
    #[serde(flatten)]
    own: &'a serde_json::Value,
}

fn setup(context: &Context, host: &Host, clock: Clock) -> serde_json::Value {
    let options = ProviderOptions {
        provider: host.provider.name,
        timeout_ms: context.config.timeout_ms,
        isolate_timeout_sec: context.timeout(&TestCase::default()).as_secs_f64().ceil() as u64,
        flaky_retries: context.config.flaky_retries,
        seed: context.seed.to_string(),
        clock,
        main_scene: host.provider.boots_main_scene,
        own: &host.provider.options,
    };
    let required = host.extensions.iter().filter(|extension| !extension.is_optional);
    json!({
        "worker": host.provider.harness.as_ref().unwrap_or(&format!("{}/worker.gd", context.judge.addon_dir)),
        "observers": host.provider.observers,
        "extensions": required.map(|extension| &extension.manifest).collect::<Vec<_>>(),
        // As text, because Godot's parser would turn the integers into floats.
        "options_json": json!(options).to_string(),
        "rid_makers": context.rid_makers,
        "bell": context.bell,
        "support_library": context.support_manifest.as_ref().map_or("", |path| path.as_str()),
    })
}

pub struct Hello {
    pub tests: Vec<TestCase>,
    /// What went wrong during the boot without stopping it, such as an autoload that does not load.
    pub startup: TestResult,
}

pub fn handshake(context: &Context, host: &Host, worker: &mut Worker) -> Result<Hello> {
    let (bell, extensions, listing) = match worker.next(Instant::now() + context.boot_timeout())? {
        Ok(WorkerEvent::Hello { bell, extensions, listing }) => (bell, extensions, listing),
        Ok(event) => bail!("the worker sent {event:?} before its handshake"),
        Err(silence) => return Err(explain_silence(context, host, worker, silence)),
    };
    let mut step = worker.take_step(bell);
    for missing in host.extensions.iter().filter(|extension| !extensions.contains(&extension.manifest)) {
        if !missing.is_optional {
            bail!("the engine did not load {}: {}{}", missing.manifest, missing.description, tail(&step.output));
        }
        let reason = printed_errors::take_load_failure(&mut step.output, &missing.manifest);
        crate::host::stage::note_absence(&missing.manifest, reason.as_deref().unwrap_or("the engine did not load it"));
    }
    let Some(listing) = listing else {
        let cause = host.provider.absence_hint.unwrap_or("gdextest's own code did not load in this project");
        bail!("{cause}{}", tail(&step.output));
    };
    let mut tests: Vec<TestCase> = serde_json::from_str(&listing).context("cannot read the list of tests")?;
    for test in &mut tests {
        (test.host, test.language) = (host.id, host.id.language);
        test.file = context.project.relative(test.file.as_str().into()).into_string();
    }
    if let Some(Fact::Refusal { message }) = step.facts.iter().find(|fact| matches!(fact, Fact::Refusal { .. })) {
        bail!("{message}{}", tail(&step.output));
    }
    if !host.extensions.is_empty() {
        printed_errors::add_from_extensions(&step.output, &mut step.facts);
    }
    let mut startup = context.judge.engine_result("(startup)", step);
    if host.mode == HostMode::Runtime && host.user_dir.is_some() && !host.provider.boots_main_scene {
        startup.failures.iter_mut().for_each(|failure| main_scene::explain(failure, &host.project_dir));
    }
    Ok(Hello { tests, startup })
}

fn explain_silence(context: &Context, host: &Host, worker: &mut Worker, silence: Silence) -> anyhow::Error {
    let stack = worker.engine.stack();
    let output = worker.engine.end();
    let mut message = match silence {
        Silence::Died(death) => format!("the engine {death} before it could run a test"),
        Silence::Quit => "the engine quit before it could run a test; does an autoload call quit()?".into(),
        Silence::TimedOut => format!("the engine timed out: it did not boot in {:?}", context.boot_timeout()),
        Silence::Interrupted => return Interrupted.into(),
    };
    let exit_code = if let Some(Death::Exit(code)) = worker.engine.death() { Some(code) } else { None };
    let has_crashed = matches!(silence, Silence::Died(death) if death.is_crash());
    if let Some(hint) = host.boot_hints.iter().find_map(|explain| explain(exit_code, &output)) {
        message += &format!("\n{hint}");
    } else if let Some(hint) = super::display::explain_boot_failure(&output) {
        message += &format!("\n{hint}");
    } else if has_crashed && let Some(hint) = host.provider.crash_hint {
        message += &format!("\n{hint}");
    }
    for frame in stack {
        message += &format!("\n  at {} ({}:{})", frame.function, frame.file, frame.line);
    }
    anyhow!(message + &tail(&output))
}

fn tail(output: &str) -> String {
    let lines: Vec<_> = output.lines().filter(|line| !line.trim().is_empty()).collect();
    match &lines[lines.len().saturating_sub(OUTPUT_TAIL_LINES)..] {
        [] => String::new(),
        last => format!("\ngdextest: godot output (tail):\n  {}", last.join("\n  ")),
    }
}
