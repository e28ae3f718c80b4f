//! The scene, input and screenshot helpers of GDScript suites. This is the Rust side of `native_helpers.gd`.

use godot::classes::Engine;
use godot::prelude::*;

use crate::TestContext;
use crate::wait::Wait;
use crate::worker::{Place, worker};

/// Calls GDScript helpers by name. Get one from [`TestContext::helpers`] or [`TestContext::scene_runner`].
///
/// ```no_run
/// # use gdextest::TestContext;
/// # use godot::prelude::*;
/// #[gdextest::test(display = "windowed")]
/// async fn escape_opens_the_menu(ctx: &TestContext) {
///     let runner = ctx.scene_runner("res://level.tscn");
///     runner.call("simulate_action_pressed", vslice!["ui_cancel"]);
///     runner.await_call("simulate_frames", vslice![2]).await;
///     ctx.assert_screenshot(&runner.get("scene"), "menu").await;
/// }
/// ```
#[derive(Clone)]
pub struct Helpers {
    context: TestContext,
    /// Nil for `GdTest` itself.
    object: Variant,
}

impl TestContext {
    /// The functions of `GdTest`, the base class of GDScript suites.
    pub fn helpers(&self) -> Helpers {
        self.helpers_of(Variant::nil())
    }

    /// The functions of an object that a helper returned.
    pub fn helpers_of(&self, object: Variant) -> Helpers {
        Helpers { context: self.clone(), object }
    }

    /// Adds a scene to the tree until the test ends, and gives its `SceneRunner`. `scene` is a path or a `PackedScene`.
    #[track_caller]
    pub fn scene_runner(&self, scene: impl ToGodot) -> Helpers {
        self.helpers_of(self.helpers().call("scene_runner", &[scene.to_variant()]))
    }

    /// Gives whether `target`, a node, texture or image, looks like the picture stored in `__snapshots__` beside the
    /// test's file. With an empty name, the picture has that of the test.
    #[track_caller]
    pub fn assert_screenshot(&self, target: &impl ToGodot, name: &str) -> Wait<'static, bool> {
        self.assert_screenshot_with(target, name, &VarDictionary::new())
    }

    /// The same with the options `size`, `masks`, `tolerance` and `max_pixels`.
    #[track_caller]
    pub fn assert_screenshot_with(
        &self,
        target: &impl ToGodot,
        name: &str,
        options: &VarDictionary,
    ) -> Wait<'static, bool> {
        let arguments = [target.to_variant(), name.to_variant(), options.to_variant()];
        self.helpers().wait_for("assert_screenshot", &arguments, Variant::booleanize)
    }
}

impl Helpers {
    /// Calls a helper that does not wait.
    ///
    /// # Panics
    /// If there is no such helper, if it does not take these arguments, or if it waits.
    #[track_caller]
    pub fn call(&self, name: &str, arguments: &[Variant]) -> Variant {
        self.invoke(name, arguments, false).get("value")
    }

    /// Calls a helper that GDScript would `await`, and gives its result. It begins now, not when it is awaited.
    ///
    /// # Panics
    /// If there is no such helper, or if it does not take these arguments.
    #[track_caller]
    pub fn await_call(&self, name: &str, arguments: &[Variant]) -> Wait<'static, Variant> {
        self.wait_for(name, arguments, Variant::clone)
    }

    /// A property, such as the `scene` of a scene runner.
    #[track_caller]
    pub fn get(&self, property: &str) -> Variant {
        self.call("get", &[property.to_variant()])
    }

    #[track_caller]
    fn wait_for<T: 'static>(&self, name: &str, arguments: &[Variant], convert: fn(&Variant) -> T) -> Wait<'static, T> {
        let mut call = self.invoke(name, arguments, true);
        let check = move || {
            let has_ended = call.call("has_ended", &[]).booleanize();
            Ok(if has_ended { Some(convert(&call.get("value"))) } else { None })
        };
        // A helper has its own limit, and so has the test.
        self.context.frames.wait(name.into(), check).timeout_ms(u64::MAX)
    }

    /// Gives the script's `GdtCall`.
    #[track_caller]
    fn invoke(&self, name: &str, arguments: &[Variant], may_wait: bool) -> Gd<RefCounted> {
        let place = Place::of_caller();
        let (file, arguments) = (worker().project_path(&place.file), arguments.iter().cloned().collect::<VarArray>());
        let script = Engine::singleton().get_meta("gdextest_helpers").to::<Callable>().call(&[]);
        let call = script.call("invoke", vslice![self.object, name, arguments, may_wait, file.as_str(), place.line]);
        let call = call.to::<Gd<RefCounted>>();
        let problem = call.get("problem").to_string();
        assert!(problem.is_empty(), "{problem}");
        call
    }
}
