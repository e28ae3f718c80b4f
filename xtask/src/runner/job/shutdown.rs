//! Ends an engine whose tests are over, and judges what happens on its way out.

use std::time::Instant;

use anyhow::Result;

use crate::model::facts::{EngineError, Fact};
use crate::model::results::{Failure, FailureKind};
use crate::model::verdict::Step;
use crate::runner::context::Notice;
use crate::runner::nursery::Nursery;
use crate::runner::printed_errors;
use crate::runner::protocol::{Command, WorkerEvent};
use crate::runner::worker::{Silence, Worker};

/// `src/snapshot/activity.c` leaves this if the extensions have stopped their threads.
const THREADS_ENDED_FILE: &str = "threads_ended";

/// `last_tests` names what the engine ran, for messages. Every engine unloads its scripts and extensions. With
/// `is_thorough` it also frees its own tables, which is slow, and where what an extension left behind can crash it.
pub fn shut_down(nursery: &Nursery, mut worker: Worker, last_tests: &str, is_thorough: bool) -> Result<()> {
    let Nursery { context, host, .. } = nursery;
    worker.send(&Command::Exit { is_thorough })?;
    let deadline = Instant::now() + context.boot_timeout();
    let moment = format!("while shutting down after {last_tests}");
    let mut busy_thread = None;
    let mishap = loop {
        break match worker.next(deadline)? {
            // An extension may keep a thread until it is unloaded. Scripts have had their last chance to stop theirs.
            Ok(WorkerEvent::StillBusy { seconds }) if host.extensions.is_empty() => {
                Some(Failure::new(FailureKind::Timeout, still_busy(seconds, last_tests)))
            }
            Ok(WorkerEvent::StillBusy { seconds }) => {
                busy_thread = Some(Failure::new(FailureKind::Timeout, still_busy(seconds, last_tests)));
                continue;
            }
            Ok(_) => continue,
            Err(Silence::Died(death)) if death.is_crash() => {
                let failure = worker.explain_death(death);
                Some(Failure { message: format!("{} {moment}", failure.message), ..failure })
            }
            Err(Silence::TimedOut) => {
                Some(Failure::new(FailureKind::Timeout, format!("the engine timed out {moment}")))
            }
            // The status of a clean shutdown says nothing about the tests.
            Err(Silence::Died(_) | Silence::Quit | Silence::Interrupted) => None,
        };
    };
    let mut mishap = mishap.map(|mishap| Failure { stack: worker.engine.stack(), ..mishap });
    if mishap.is_none() && !worker.engine.dir.join(THREADS_ENDED_FILE).exists() {
        mishap = busy_thread;
    }

    let mut facts = worker.take_facts();
    facts.retain(|fact| if let Fact::Error(error) = fact { is_projects_fault(error) } else { true });
    let output = worker.engine.end();
    // After the scene tree is gone, the engine only prints its errors.
    for printed in printed_errors::from_scripts(&output) {
        let is_same = |fact: &Fact| matches!(fact, Fact::Error(heard) if heard.line == printed.line);
        if !facts.iter().any(is_same) {
            facts.push(Fact::Error(printed));
        }
    }
    let result = context.judge.engine_result("(shutdown)", Step { facts, output, finish: None, mishap });
    if result.is_red() {
        context.tell(Notice::ShutdownFailed(result));
    }
    Ok(())
}

/// The engine has complaints of its own about the order in which it frees things.
fn is_projects_fault(error: &EngineError) -> bool {
    error.script || error.off_thread || error.function.ends_with("push_error")
}

fn still_busy(seconds: u64, last_tests: &str) -> String {
    format!(
        "a thread or pool task was still at work {seconds} s after {last_tests} ended; \
         stop it and wait for it in the test that starts it"
    )
}
