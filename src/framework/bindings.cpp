#include "bindings.h"

#include "gdextest/runner.h"
#include "gdextest/signals.h"

#if GDEXTEST_HAS_GODOT_CPP

#include <godot_cpp/core/class_db.hpp>

namespace gdextest::bindings {

void connect_engine() {
#if __has_include(<godot_cpp/core/gdextension_interface_loader.hpp>)
    const auto get_proc_address = godot::gdextension_interface::get_proc_address;
    void *library = godot::gdextension_interface::library;
#else
    const auto get_proc_address = godot::internal::gdextension_interface_get_proc_address;
    void *library = godot::internal::library;
#endif
    if (get_proc_address) {
        gdextest::connect_engine(get_proc_address, library);
    }
}

bool initialize(c_interface::GetProcAddress get_proc_address, void *library,
                c_interface::Initialization &initialization) {
    static c_interface::Initialization inner;
    inner = initialization;
    const godot::GDExtensionBinding::InitObject init(get_proc_address, library,
                                                     reinterpret_cast<GDExtensionInitialization *>(&initialization));
    init.register_initializer([](godot::ModuleInitializationLevel level) {
        inner.initialize(inner.userdata, static_cast<c_interface::Level>(level));
    });
    init.register_terminator([](godot::ModuleInitializationLevel level) {
        inner.deinitialize(inner.userdata, static_cast<c_interface::Level>(level));
    });
    init.set_minimum_library_initialization_level(godot::MODULE_INITIALIZATION_LEVEL_CORE);
    return init.init();
}

void register_signal_monitor() { GDREGISTER_CLASS(SignalMonitor); }

void *unwrap(void *object) { return object ? static_cast<godot::Object *>(object)->_owner : nullptr; }

void *wrap(void *native_object) {
    return native_object ? godot::internal::get_object_instance_binding(native_object) : nullptr;
}

std::vector<godot::Variant> to_variants(const std::vector<EngineValue> &values) {
    std::vector<godot::Variant> variants;
    for (const EngineValue &value : values) {
        variants.emplace_back(value.native());
    }
    return variants;
}

} // namespace gdextest::bindings

#else

namespace gdextest::bindings {

void connect_engine() {}

bool initialize(c_interface::GetProcAddress, void *, c_interface::Initialization &) { return true; }

void register_signal_monitor() {}

void *unwrap(void *object) { return object; }

void *wrap(void *native_object) { return native_object; }

} // namespace gdextest::bindings

#endif
