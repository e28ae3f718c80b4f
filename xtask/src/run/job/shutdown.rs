//! Ends an engine whose tests are over, and watches for a crash on its way out.

use std::time::Instant;

use anyhow::Result;

use crate::host::Host;
use crate::results::{Failure, FailureKind};
use crate::run::protocol::{Command, Fact, Teardown, WorkerEvent};
use crate::run::verdict::{self, Step};
use crate::run::worker::{Silence, Worker};
use crate::run::{Context, Notice, printed_errors};
use crate::test_case::Language;

/// `is_thorough` asks for all of the teardown that can run the project's code, whatever it costs.
pub fn shut_down(context: &Context, host: &Host, mut worker: Worker, is_thorough: bool) -> Result<()> {
    worker.send(&Command::Exit { teardown: teardown(host, worker.engine.is_clone, is_thorough) })?;
    let deadline = Instant::now() + context.boot_timeout();
    let mut output = String::new();
    let silence = loop {
        match worker.next(deadline)? {
            Ok(WorkerEvent::Ended { bell }) => {
                output = worker.engine.take_output(bell);
                break Silence::Quit;
            }
            Ok(_) => {}
            Err(silence) => break silence,
        }
    };
    let mut mishap = match silence {
        Silence::Died(death) if death.is_crash() => {
            Some(Failure::new(FailureKind::Crash, format!("the engine {death} while shutting down")))
        }
        Silence::TimedOut => Some(Failure::new(FailureKind::Timeout, "the engine timed out while shutting down")),
        // The status of a clean shutdown says nothing about the tests.
        Silence::Died(_) | Silence::Quit | Silence::Interrupted => None,
    };
    if let Some(mishap) = &mut mishap {
        mishap.stack = worker.engine.stack();
    }
    // Only some engines are torn down, so the errors of a teardown would make verdicts depend on which.
    let facts = worker.take_facts().into_iter().filter(|fact| matches!(fact, Fact::Failure(_))).collect();
    output += &worker.engine.end();
    for error in printed_errors::from_scripts(&output).iter().filter(|error| !context.allows_error(&error.message)) {
        context.note(format!("warning: while the engine shut down: {} ({}:{})", error.message, error.file, error.line));
    }
    let step = Step { facts, output, finish: None, mishap };
    let result = verdict::judge(context, &verdict::engine_step("(shutdown)"), step);
    if result.is_red() {
        context.tell(Notice::Incident(result));
    }
    Ok(())
}

/// A full teardown costs as much as ten clones, and once the tree is freed only extensions have code left to run.
fn teardown(host: &Host, is_clone: bool, is_thorough: bool) -> Teardown {
    let has_extensions = !host.extensions.is_empty();
    let is_full = if is_clone { is_thorough && has_extensions } else { is_thorough || has_extensions };
    match host.language {
        _ if is_full => Teardown::Full,
        // Its tree holds nothing of the user's but leaks.
        Language::Cpp => Teardown::Library,
        _ => Teardown::Tree,
    }
}
