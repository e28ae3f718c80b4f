// The few places where the core acts differently when godot-cpp is there.
#pragma once

#include "c_interface.h"

namespace godot {
class Variant;
}

namespace gdextest::bindings {

/// Takes the C interface from godot-cpp, which a custom entry has initialised.
void connect_engine();

/// Makes `initialization` run godot-cpp's side of each level around the two callbacks.
bool initialize(c_interface::GetProcAddress get_proc_address, void *library,
                c_interface::Initialization &initialization);

/// Needs godot-cpp, and does nothing without it.
void register_signal_monitor();

/// Registers each class of GDEX_REGISTER_CLASS whose parent the engine knows by now.
void register_test_classes();
/// The same for the last time: throws if one remains.
void require_test_classes();

/// From the pointer that tests use to the engine's own, and back.
void *unwrap(void *object);
void *wrap(void *native_object);

#if GDEXTEST_HAS_GODOT_CPP
std::vector<godot::Variant> to_variants(const std::vector<EngineValue> &values);
#endif

} // namespace gdextest::bindings
