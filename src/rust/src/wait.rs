//! Waits that the worker's frame loop resolves.

use std::cell::{Cell, RefCell};
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

use crate::worker::{Place, worker};

/// Something that a test awaits. It counts from its creation.
///
/// A wait that outlasts its limit fails the test, which is then dropped without being resumed. The limit is
/// `timeout_ms` of the `[gdextest.test]` config, 30 seconds by default. One that is dropped unawaited fails it too.
#[must_use = "a wait does nothing unless it is awaited"]
pub struct Wait<'a, T> {
    frames: Rc<Frames>,
    /// The value once it is there, or why it will never come.
    check: Box<dyn FnMut() -> Result<Option<T>, &'static str> + 'a>,
    description: String,
    place: Place,
    started: Instant,
    limit: Duration,
    was_awaited: bool,
}

impl<T> Wait<'_, T> {
    /// Sets this wait's limit, in real milliseconds.
    pub fn timeout_ms(mut self, limit: u64) -> Self {
        self.limit = Duration::from_millis(limit);
        self
    }
}

impl<T> Future for Wait<'_, T> {
    type Output = T;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<T> {
        self.was_awaited = true;
        let failure = match (self.check)() {
            Ok(Some(value)) => return Poll::Ready(value),
            Ok(None) if self.started.elapsed() < self.limit => {
                self.frames.wakers.borrow_mut().push(context.waker().clone());
                return Poll::Pending;
            }
            Ok(None) => format!("timed out: {} did not resolve within {} ms", self.description, self.limit.as_millis()),
            Err(reason) => format!("{} cannot resolve: {reason}", self.description),
        };
        if !self.frames.has_given_up.replace(true) {
            worker().fail(&self.place, &failure);
        }
        Poll::Pending
    }
}

impl<T> Drop for Wait<'_, T> {
    fn drop(&mut self) {
        if !self.was_awaited && !std::thread::panicking() && !self.frames.has_given_up() {
            worker().fail(&self.place, &format!("{} was never awaited; add `.await`", self.description));
        }
    }
}

#[derive(Clone, Copy)]
pub enum Tick {
    Process,
    Physics,
}

/// The frames that have passed during one test.
#[derive(Default)]
pub struct Frames {
    process: Cell<u64>,
    physics: Cell<u64>,
    game_seconds: Cell<f64>,
    has_given_up: Cell<bool>,
    /// A wait may be awaited in a spawned task, or behind a combinator that polls only what was woken.
    wakers: RefCell<Vec<Waker>>,
}

impl Frames {
    pub fn advance(&self, tick: Tick) {
        match tick {
            Tick::Physics => self.physics.update(|count| count + 1),
            Tick::Process => {
                self.process.update(|count| count + 1);
                self.game_seconds.update(|seconds| seconds + worker().node().get_process_delta_time());
            }
        }
        self.wakers.take().into_iter().for_each(Waker::wake);
    }

    /// How many process frames have passed.
    pub fn count(&self) -> u64 {
        self.process.get()
    }

    /// The test is over, so the waits that it still holds are not its fault.
    pub fn give_up(&self) {
        self.has_given_up.set(true);
    }

    /// Whether a wait has failed, or the test is over.
    pub fn has_given_up(&self) -> bool {
        self.has_given_up.get()
    }

    #[track_caller]
    pub fn process_frames(self: &Rc<Self>, count: u64) -> Wait<'static, ()> {
        let end = self.process.get().saturating_add(count);
        self.reach(format!("frames({count})"), move |frames| frames.process.get() >= end)
    }

    #[track_caller]
    pub fn physics_frames(self: &Rc<Self>, count: u64) -> Wait<'static, ()> {
        let end = self.physics.get().saturating_add(count);
        self.reach(format!("physics_frames({count})"), move |frames| frames.physics.get() >= end)
    }

    #[track_caller]
    pub fn timer(self: &Rc<Self>, duration: Duration) -> Wait<'static, ()> {
        let end = self.game_seconds.get() + duration.as_secs_f64();
        let mut wait = self.reach(format!("timer({duration:?})"), move |frames| frames.game_seconds.get() >= end);
        wait.limit = wait.limit.saturating_add(duration);
        wait
    }

    #[track_caller]
    fn reach(
        self: &Rc<Self>,
        description: String,
        is_reached: impl Fn(&Frames) -> bool + 'static,
    ) -> Wait<'static, ()> {
        let frames = Rc::clone(self);
        self.wait(description, move || Ok(is_reached(&frames).then_some(())))
    }

    #[track_caller]
    pub fn wait<'a, T>(
        self: &Rc<Self>,
        description: String,
        check: impl FnMut() -> Result<Option<T>, &'static str> + 'a,
    ) -> Wait<'a, T> {
        Wait {
            frames: Rc::clone(self),
            check: Box::new(check),
            description,
            place: Place::of_caller(),
            started: Instant::now(),
            limit: worker().wait_limit,
            was_awaited: false,
        }
    }
}
