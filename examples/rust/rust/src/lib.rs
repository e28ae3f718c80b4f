//! A small extension whose tests live beside its code.

mod health;
mod mover;

use godot::prelude::*;

struct Arena;

#[gdextension]
unsafe impl ExtensionLibrary for Arena {}
