//! One run of one test: polls its body, then cleans up and checks what it expected.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::task::{Context, Poll, Waker};

use godot::prelude::*;

use crate::context::{Skipped, TestContext};
use crate::panics::{self, Mode, Panic};
use crate::registry::{Run, Test, TestFuture};
use crate::wait::Tick;
use crate::worker::{Place, worker};

const CAUGHT_ELSEWHERE: &str =
    "\n(panicked outside the test function; if that is meant, call `ctx.expect_panic` first)";

pub struct Attempt {
    test: &'static Test,
    context: TestContext,
    body: TestFuture,
}

impl Attempt {
    /// Runs the test up to its first wait. None if it has ended.
    pub fn start(test: &'static Test, run: Run) -> Option<Attempt> {
        // The user's code may have set a hook of its own since.
        panics::install_hook();
        panics::report_strays();
        panics::set_mode(if test.aborts_on_panic { Mode::Aborting } else { Mode::Unwinding });
        // `assert!` cannot be counted.
        worker().report(vdict! { "fact" => "assertions", "count" => 1 });
        let context = TestContext::new();
        Attempt { test, body: run(context.clone()), context }.poll()
    }

    pub fn resume(self, tick: Tick) -> Option<Attempt> {
        self.context.frames.advance(tick);
        self.poll()
    }

    fn poll(mut self) -> Option<Attempt> {
        // The body is polled on every tick, so it needs no waker.
        let outcome =
            catch_unwind(AssertUnwindSafe(|| self.body.as_mut().poll(&mut Context::from_waker(Waker::noop()))));
        let mut panics = panics::take();
        let is_waiting = matches!(outcome, Ok(Poll::Pending));
        match outcome {
            Ok(Poll::Pending) => {}
            Ok(Poll::Ready(Err(message))) => worker().fail(&self.place(), &message),
            Ok(Poll::Ready(Ok(()))) if self.test.options.should_panic.is_some() => {
                worker().fail(&self.place(), "the test did not panic, though it has `should_panic`");
            }
            Ok(Poll::Ready(Ok(()))) if self.test.is_bench && !self.context.has_measured.get() => {
                worker().fail(&self.place(), "the benchmark measured nothing: pass the code to time to `ctx.measure`");
            }
            Ok(Poll::Ready(Ok(()))) => {}
            Err(payload) => self.explain_unwinding(payload, &mut panics),
        }
        // What the body waits for is unlikely to happen after a panic, so the test ends now.
        let has_panicked = report_unexpected(&self.context, panics);
        if is_waiting && !has_panicked && !self.context.frames.has_given_up() {
            return Some(self);
        }
        if is_waiting {
            self.context.forget_expectations();
        }
        self.end();
        None
    }

    /// Reports why the body unwound, and takes that panic out of `panics`.
    fn explain_unwinding(&self, payload: Box<dyn Any + Send>, panics: &mut Vec<Panic>) {
        if payload.is::<Skipped>() {
            return self.context.forget_expectations();
        }
        let message = panics::message_of(&*payload);
        let panic = match panics.iter().rposition(|panic| panic.message == message) {
            Some(index) => panics.remove(index),
            None => Panic::unrecorded(message, self.place()),
        };
        match self.test.options.should_panic {
            // `Object::call` panics again with the message of a `#[func]` that panicked.
            Some(expected) if panic.message.contains(expected) => panics.retain(|cause| {
                self.context.claim_panic(&cause.message);
                !panic.message.contains(&cause.message)
            }),
            Some(expected) => panic.report(&format!("\n(`should_panic` expected a message containing {expected:?})")),
            None => {
                report_unexpected(&self.context, std::mem::take(panics));
                panic.report("");
                self.context.forget_expectations();
            }
        }
    }

    /// Drops the body without resuming it, and cleans up.
    pub fn end(self) {
        let Attempt { context, body, .. } = self;
        context.frames.give_up();
        // The hook has recorded whatever is caught here.
        let _ = catch_unwind(AssertUnwindSafe(|| drop(body)));
        while let Some(teardown) = context.next_teardown() {
            let _ = catch_unwind(AssertUnwindSafe(teardown));
        }
        report_unexpected(&context, panics::take());
        context.check_expectations();
        panics::set_mode(Mode::BetweenTests);
    }

    fn place(&self) -> Place {
        Place { file: self.test.file.into(), line: self.test.line }
    }
}

/// True if there were any.
fn report_unexpected(context: &TestContext, mut panics: Vec<Panic>) -> bool {
    panics.retain(|panic| !context.claim_panic(&panic.message));
    panics.iter().for_each(|panic| panic.report(CAUGHT_ELSEWHERE));
    !panics.is_empty()
}
