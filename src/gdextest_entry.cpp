// The default entry of the test library. With GDEXTEST_CHAINED_ENTRY it also runs the project's own entry.
#include "framework/bindings.h"
#include "framework/run_modes.h"
#include "framework/text.h"
#include "gdextest/adapter.h"
#include "gdextest/runner.h"

#include <cstdlib>

#ifdef _WIN32
#define GDEXTEST_EXPORT __declspec(dllexport)
#else
#define GDEXTEST_EXPORT __attribute__((visibility("default")))
#endif

#ifndef GDEXTEST_ENTRY_SYMBOL
#define GDEXTEST_ENTRY_SYMBOL gdextest_library_init
#endif
#ifndef GDEXTEST_PLUGIN_CLASS
#define GDEXTEST_PLUGIN_CLASS GdextestPlugin
#endif
#define GDEXTEST_QUOTE(name) #name
#define GDEXTEST_NAME_OF(macro) GDEXTEST_QUOTE(macro)

#ifdef GDEXTEST_CHAINED_ENTRY
extern "C" uint8_t GDEXTEST_CHAINED_ENTRY(gdextest::c_interface::GetProcAddress, void *,
                                          gdextest::c_interface::Initialization *);
#endif

namespace gdextest::entry {
namespace {

using c_interface::Initialization;
using c_interface::Level;

Initialization own{};
Initialization chained{};

void start_from(void *host_node) {
    try {
        gdextest_adapter::maybe_run(static_cast<godot::Node *>(host_node));
    } catch (...) {
        detail::quit_with_error(host_node, "exception before the first test: " + detail::describe_exception());
    }
}

void notify_host(void *object, int32_t what, uint8_t) {
    constexpr int32_t kReady = 13;
    if (what == kReady) {
        // The tree is busy during `ready`, and quitting there can tear it down under the editor.
        EngineValue::callable([object](const std::vector<EngineValue> &) {
            start_from(bindings::wrap(object));
            return EngineValue();
        }).call("call_deferred");
    }
}

// Made through the C interface, so that a build profile need not keep Node or EditorPlugin.
const c_interface::NativeClass runtime_host{"GdextestHost", "Node", notify_host, nullptr};
const c_interface::NativeClass editor_host{GDEXTEST_NAME_OF(GDEXTEST_PLUGIN_CLASS), "EditorPlugin", notify_host,
                                           nullptr};

void dispatch(void (AdapterRegistry::*hook)(godot::ModuleInitializationLevel), Level level) {
    try {
        (AdapterRegistry::instance().*hook)(static_cast<godot::ModuleInitializationLevel>(level));
    } catch (...) {
        // There is no tree to quit and no test to fail.
        detail::print_line("gdextest: an adapter threw an exception: " + detail::describe_exception());
        std::abort();
    }
}

void initialize_own(void *, Level level) {
    if (level == c_interface::Scene) {
        runtime_host.add();
        bindings::register_signal_monitor();
    } else if (level == c_interface::Editor) {
        editor_host.add();
    }
    dispatch(&AdapterRegistry::dispatch_initialize, level);
    if (level >= c_interface::Scene) {
        bindings::register_test_classes();
    }
}

void deinitialize_own(void *, Level level) {
    dispatch(&AdapterRegistry::dispatch_uninitialize, level);
    if (level == c_interface::Scene) {
        runtime_host.remove();
    } else if (level == c_interface::Editor) {
        editor_host.remove();
    }
}

void initialize(void *, Level level) {
    if (chained.initialize) {
        chained.initialize(chained.userdata, level);
    }
    own.initialize(own.userdata, level);
}

void deinitialize(void *, Level level) {
    own.deinitialize(own.userdata, level);
    if (chained.deinitialize) {
        chained.deinitialize(chained.userdata, level);
    }
}

} // namespace

extern "C" GDEXTEST_EXPORT uint8_t GDEXTEST_ENTRY_SYMBOL(c_interface::GetProcAddress get_proc_address, void *library,
                                                         Initialization *initialization) {
    connect_engine(get_proc_address, library);
    own = {c_interface::Core, nullptr, initialize_own, deinitialize_own};
    if (!bindings::initialize(get_proc_address, library, own)) {
        return false;
    }
#ifdef GDEXTEST_CHAINED_ENTRY
    if (!GDEXTEST_CHAINED_ENTRY(get_proc_address, library, &chained)) {
        return false;
    }
#endif
    *initialization = {c_interface::Core, nullptr, initialize, deinitialize};
    return true;
}

} // namespace gdextest::entry
