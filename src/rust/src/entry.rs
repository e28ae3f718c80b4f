//! A second entry point of the user's library, which the tool loads as an extension of its own.
//!
//! That leaves the user's `ExtensionLibrary` alone, and registers no class whose name two libraries could both claim.
//! The types are those of `gdextension_interface.h`; godot-rust's own are not public.

use std::ffi::{c_char, c_int, c_void};
use std::ptr::null_mut;

use godot::classes::Engine;
use godot::prelude::*;

use crate::{panics, provider};

const METADATA: &str = "gdextest_provider_rust";
const CORE_LEVEL: c_int = 0;

type RegisterCallbacks = unsafe extern "C" fn(library: *mut c_void, callbacks: *const MainLoopCallbacks);

#[repr(C)]
struct Initialization {
    minimum_level: c_int,
    userdata: *mut c_void,
    initialize: extern "C" fn(*mut c_void, c_int),
    deinitialize: extern "C" fn(*mut c_void, c_int),
}

#[repr(C)]
struct MainLoopCallbacks {
    startup: extern "C" fn(),
    shutdown: extern "C" fn(),
    frame: Option<extern "C" fn()>,
}

/// The number in the name changes with the protocol, so that the tool can tell a crate that does not match it.
#[unsafe(no_mangle)]
unsafe extern "C" fn gdextest_rust_provider_1(
    get_proc_address: unsafe extern "C" fn(*const c_char) -> Option<RegisterCallbacks>,
    library: *mut c_void,
    initialization: *mut Initialization,
) -> u8 {
    static CALLBACKS: MainLoopCallbacks = MainLoopCallbacks { startup, shutdown, frame: None };
    // SAFETY: the engine passes valid pointers, and the named function has the type `RegisterCallbacks`.
    unsafe {
        let Some(register) = get_proc_address(c"register_main_loop_callbacks".as_ptr()) else { return 0 };
        register(library, &CALLBACKS);
        initialization.write(Initialization {
            minimum_level: CORE_LEVEL,
            userdata: null_mut(),
            initialize,
            deinitialize,
        });
    }
    1
}

/// Starts godot-rust, and with it registers the classes, for a library that has no `#[gdextension]` of its own.
#[cfg(feature = "entry")]
#[allow(unexpected_cfgs, reason = "the macro asks for features of the crate that uses it")]
mod stand_in {
    use godot::prelude::*;

    struct StandIn;

    #[gdextension(entry_symbol = gdextest_rust_entry)]
    unsafe impl ExtensionLibrary for StandIn {}
}

/// The engine's importer loads the library too.
fn is_test_run() -> bool {
    std::env::var_os("GDEXTEST_CHANNEL").is_some()
}

/// None also when godot-rust refused to start, after which any call into it panics. The first 0.5 releases offer no
/// way to ask beforehand.
fn engine_of_test_run() -> Option<Gd<Engine>> {
    if is_test_run() { std::panic::catch_unwind(Engine::singleton).ok() } else { None }
}

extern "C" fn initialize(_: *mut c_void, _level: c_int) {
    // godot-rust swallows a panic in the user's initialiser, at a time when nothing logs errors yet.
    if is_test_run() {
        panics::install_hook();
    }
}

extern "C" fn deinitialize(_: *mut c_void, _level: c_int) {}

extern "C" fn startup() {
    if let Some(mut engine) = engine_of_test_run() {
        engine.set_meta(METADATA, &provider::callable().to_variant());
    }
}

extern "C" fn shutdown() {
    // The engine would otherwise free the callable after it has unloaded the library.
    if let Some(mut engine) = engine_of_test_run() {
        engine.remove_meta(METADATA);
    }
}
