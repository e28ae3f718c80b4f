//! What a test can ask of the engine and of its runner.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use godot::classes::Engine;
use godot::obj::Bounds;
use godot::obj::bounds::MemManual;
use godot::prelude::*;

use crate::signals::SignalRecorder;
use crate::wait::{Frames, Wait};
use crate::worker::{Place, worker};

const NEEDS_WINDOW: &str = "it needs a window, but this test is headless: give it the option `display = \"windowed\"`";

/// A test's handle on the engine. Take it as the first parameter; a clone refers to the same test.
///
/// ```no_run
/// # use gdextest::TestContext;
/// # use godot::prelude::*;
/// #[gdextest::test]
/// async fn renaming_is_announced(ctx: &TestContext) {
///     let mut node = ctx.add_child(Node::new_alloc());
///     let renamed = ctx.record(&node, "renamed");
///     node.set_name("Hero");
///     ctx.frames(1).await;
///     assert_eq!(renamed.count(), 1);
/// }
/// ```
#[derive(Clone)]
pub struct TestContext {
    pub(crate) frames: Rc<Frames>,
    pub(crate) has_measured: Rc<Cell<bool>>,
    duties: Rc<RefCell<Duties>>,
}

/// What is left to do when the test ends.
#[derive(Default)]
struct Duties {
    teardowns: Vec<Box<dyn FnOnce()>>,
    tracked: Vec<Tracked>,
    errors: Vec<Expectation>,
    panics: Vec<Expectation>,
}

struct Expectation {
    text: String,
    place: Place,
    is_settled: bool,
}

struct Tracked {
    id: InstanceId,
    references: Option<i32>,
    place: Place,
}

/// The payload with which [`TestContext::skip`] unwinds.
pub(crate) struct Skipped;

impl TestContext {
    /// The running scene tree.
    pub fn tree(&self) -> Gd<SceneTree> {
        worker().node().get_tree()
    }

    /// Adds `node` below the tree's root, and frees it when the test ends.
    pub fn add_child<T: Inherits<Node>>(&self, node: Gd<T>) -> Gd<T> {
        let child = self.auto_free(node.clone().upcast::<Node>());
        worker().node().get_node_as::<Node>("/root").add_child(&child);
        node
    }

    /// Frees `object` when the test ends, however it ends, unless it is gone by then.
    pub fn auto_free<T: GodotClass + Bounds<Memory = MemManual>>(&self, object: Gd<T>) -> Gd<T> {
        let handle = object.clone();
        self.defer(move || {
            if handle.is_instance_valid() {
                handle.free();
            }
        });
        object
    }

    /// Runs `teardown` when the test ends, however it ends. The newest runs first.
    pub fn defer(&self, teardown: impl FnOnce() + 'static) {
        self.duties.borrow_mut().teardowns.push(Box::new(teardown));
    }

    /// Fails the test if, after the teardowns, `object` is still alive or, for a `RefCounted`, has more references
    /// than it has now.
    #[track_caller]
    pub fn track<T: GodotClass>(&self, object: &Gd<T>) {
        let id = object.instance_id();
        self.duties.borrow_mut().tracked.push(Tracked { id, references: references(id), place: Place::of_caller() });
    }

    /// Waits until `SceneTree.process_frame` has been emitted `count` times.
    #[track_caller]
    pub fn frames(&self, count: u64) -> Wait<'static, ()> {
        self.frames.process_frames(count)
    }

    /// Waits until `SceneTree.physics_frame` has been emitted `count` times.
    #[track_caller]
    pub fn physics_frames(&self, count: u64) -> Wait<'static, ()> {
        self.frames.physics_frames(count)
    }

    /// Waits for `duration` of game time, the time that `Timer` nodes count. With `clock = "fixed"` nothing sleeps.
    #[track_caller]
    pub fn timer(&self, duration: Duration) -> Wait<'static, ()> {
        self.frames.timer(duration)
    }

    /// Waits for the first emission after this call, and gives its arguments.
    ///
    /// The test resumes on the next frame. The wait fails at once if `object` is freed first.
    ///
    /// ```no_run
    /// # use gdextest::TestContext;
    /// # use godot::prelude::*;
    /// #[gdextest::test]
    /// async fn children_are_announced(ctx: &TestContext) {
    ///     let mut parent = ctx.add_child(Node::new_alloc());
    ///     let child = Node::new_alloc();
    ///     let entered = ctx.signal(&parent, "child_entered_tree");
    ///     parent.add_child(&child);
    ///     assert_eq!(entered.timeout_ms(500).await, [child.to_variant()]);
    /// }
    /// ```
    #[track_caller]
    pub fn signal<T: Inherits<Object>>(&self, object: &Gd<T>, signal: &str) -> Wait<'static, Vec<Variant>> {
        let (recorder, id) = (self.record(object, signal), object.instance_id());
        // The test may still force a headless engine to draw.
        let last_frame = if needs_missing_window(object, signal) { self.frames.count() + 2 } else { u64::MAX };
        let frames = Rc::clone(&self.frames);
        self.frames.wait(format!("signal({signal:?})"), move || match recorder.emissions().into_iter().next() {
            None if frames.count() >= last_frame => Err(NEEDS_WINDOW),
            None if !is_alive(id) => Err("its object was freed"),
            first => Ok(first),
        })
    }

    /// Waits until `condition` holds, checking it on every process and physics frame.
    #[track_caller]
    pub fn until<'a>(&self, mut condition: impl FnMut() -> bool + 'a) -> Wait<'a, ()> {
        self.frames.wait("until(…)".into(), move || Ok(condition().then_some(())))
    }

    /// Records each emission of a signal from now until the test ends.
    ///
    /// # Panics
    /// If `object` has no such signal.
    #[track_caller]
    pub fn record<T: Inherits<Object>>(&self, object: &Gd<T>, signal: &str) -> SignalRecorder {
        SignalRecorder::connect(self, object.clone().upcast(), signal)
    }

    /// Declares that the test causes an engine error containing `text`. Such errors no longer fail the test, and
    /// their absence does.
    ///
    /// ```no_run
    /// # use gdextest::TestContext;
    /// # use godot::prelude::*;
    /// #[gdextest::test]
    /// fn complains(ctx: &TestContext) {
    ///     ctx.expect_error("no such level");
    ///     godot_error!("no such level: 99");
    /// }
    /// ```
    #[track_caller]
    pub fn expect_error(&self, text: &str) {
        self.duties.borrow_mut().errors.push(Expectation::new(text));
    }

    /// Declares that a panic containing `text` will happen outside the test function: in a `#[func]`, a virtual
    /// method, a task, a thread or a `catch_unwind`. Such panics no longer fail the test, and their absence does.
    #[track_caller]
    pub fn expect_panic(&self, text: &str) {
        self.duties.borrow_mut().panics.push(Expectation::new(text));
    }

    /// Ends the test as skipped. It unwinds, so it needs `panic = "unwind"` and belongs in the test function.
    pub fn skip(&self, reason: impl Into<String>) -> ! {
        // Should something else catch the unwinding, the test must not pass as if it had run.
        let reason = reason.into();
        worker().report(vdict! { "fact" => "skip", "reason" => reason.as_str() });
        std::panic::resume_unwind(Box::new(Skipped))
    }
}

impl TestContext {
    pub(crate) fn new() -> TestContext {
        TestContext { frames: Rc::default(), has_measured: Rc::default(), duties: Rc::default() }
    }

    pub(crate) fn next_teardown(&self) -> Option<Box<dyn FnOnce()>> {
        self.duties.borrow_mut().teardowns.pop()
    }

    /// True if the test expects this panic.
    pub(crate) fn claim_panic(&self, message: &str) -> bool {
        let mut duties = self.duties.borrow_mut();
        let matching = duties.panics.iter_mut().filter(|expectation| message.contains(&expectation.text));
        matching.map(|expectation| expectation.is_settled = true).count() > 0
    }

    /// A test that was cut short cannot be blamed for what had yet to happen.
    pub(crate) fn forget_expectations(&self) {
        let Duties { errors, panics, .. } = &mut *self.duties.borrow_mut();
        errors.iter_mut().chain(panics).for_each(|expectation| expectation.is_settled = true);
    }

    pub(crate) fn check_expectations(&self) {
        let Duties { errors, panics, tracked, .. } = self.duties.take();
        for Expectation { text, place, is_settled } in errors {
            if !worker().claim_errors(&text) && !is_settled {
                worker().fail(&place, &format!("expected an engine error containing {text:?}, but there was none"));
            }
        }
        for Expectation { text, place, .. } in panics.into_iter().filter(|panic| !panic.is_settled) {
            worker().fail(&place, &format!("expected a panic containing {text:?}, but there was none"));
        }
        for Tracked { id, references: before, place } in tracked {
            let leak = match (before, references(id)) {
                (None, _) if is_alive(id) => format!("Object instance {id} is still alive"),
                (Some(before), Some(now)) if now > before => {
                    format!("RefCounted reference count increased from {before} to {now}")
                }
                _ => continue,
            };
            worker().fail(&place, &format!("leak: tracked {leak}"));
        }
    }
}

impl Expectation {
    #[track_caller]
    fn new(text: &str) -> Expectation {
        Expectation { text: text.into(), place: Place::of_caller(), is_settled: false }
    }
}

/// Whether `signal` announces a drawn frame, in an engine that draws none.
fn needs_missing_window<T: Inherits<Object>>(object: &Gd<T>, signal: &str) -> bool {
    let is_headless = |mut display: Gd<Object>| display.call("get_name", &[]).to_string() == "headless";
    signal.starts_with("frame_")
        && object.upcast_ref::<Object>().get_class() == "RenderingServer"
        && Engine::singleton().get_singleton("DisplayServer").is_some_and(is_headless)
}

fn is_alive(id: InstanceId) -> bool {
    Gd::<Object>::try_from_instance_id(id).is_ok()
}

/// The reference count of a living `RefCounted`, without the reference that asking takes.
fn references(id: InstanceId) -> Option<i32> {
    Gd::<RefCounted>::try_from_instance_id(id).ok().map(|object| object.get_reference_count() - 1)
}
