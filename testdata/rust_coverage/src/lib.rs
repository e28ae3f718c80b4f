use std::hint::black_box;

use godot::init::InitStage;
use godot::prelude::*;

struct Entry;

// The boot and the shutdown count once for Rust's tests and once for GDScript's.
#[gdextension]
unsafe impl ExtensionLibrary for Entry {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            black_box("boot"); // hits 2
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            black_box("shutdown"); // hits 2
        }
    }
}

#[derive(GodotClass)]
#[class(init)]
struct Rules;

#[godot_api]
impl Rules {
    #[func]
    fn double(number: i64) -> i64 {
        if number < 0 {
            return 0; // hits 0
        }
        sums::add(number, number) // hits 5
    }
}

#[cfg(feature = "gdextest")]
mod tests {
    #[gdextest::test]
    fn doubles() {
        assert_eq!(super::Rules::double(1), 2); // hits nothing
    }
}

#[cfg(feature = "gdextest")]
mod more_tests;
