//! Tests that end in every way. A `// fails: name` comment marks the line that the failure of `name` must name.

#[cfg(feature = "gdextest")]
mod failing;
#[cfg(feature = "gdextest")]
mod passing;

use godot::prelude::*;

struct Ways;

#[gdextension]
unsafe impl ExtensionLibrary for Ways {
    fn on_stage_init(stage: InitStage) {
        assert!(!cfg!(feature = "panic-at-boot") || stage != InitStage::Scene, "the initialiser broke");
    }
}

#[derive(GodotClass)]
#[class(init, base = Node)]
struct Bomb {
    is_armed: bool,
}

#[godot_api]
impl Bomb {
    #[func]
    fn explode(&self) {
        panic!("boom in a func"); // fails: panic_in_func
    }
}

#[godot_api]
impl INode for Bomb {
    fn process(&mut self, _delta: f64) {
        assert!(!std::mem::take(&mut self.is_armed), "boom in process"); // fails: panic_in_virtual
    }
}

#[cfg(feature = "duplicate-class")]
#[derive(GodotClass)]
#[class(init, base = Node2D, rename = Sprite2D)]
struct Impostor {}

/// A suite of its own, so that no later test is there to take the blame.
#[cfg(feature = "gdextest")]
mod late {
    use godot::prelude::*;

    #[gdextest::test]
    fn leaves_a_thread_behind() {
        let spawn = |_: &[&Variant]| drop(std::thread::spawn(|| panic!("boom after the last test")).join());
        Callable::from_fn("spawn", spawn).call_deferred(&[]);
    }
}
