//! Ends an engine whose tests are over, and watches for a crash on its way out.

use std::time::Instant;

use anyhow::Result;

use crate::results::{Failure, FailureKind};
use crate::run::protocol::{Command, Fact};
use crate::run::verdict::{self, Step};
use crate::run::worker::{Silence, Worker};
use crate::run::{Context, Notice, printed_errors};

pub fn shut_down(context: &Context, mut worker: Worker, teardown: bool) -> Result<()> {
    worker.send(&Command::Exit { teardown })?;
    let deadline = Instant::now() + context.boot_timeout();
    let silence = loop {
        if let Err(silence) = worker.next(deadline)? {
            break silence;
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
    let output = worker.engine.end();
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
