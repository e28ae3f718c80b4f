// Hooks into the life of the test library.
#pragma once

#include "gdextest/config.h"

#include <vector>

#if GDEXTEST_HAS_GODOT_CPP
#include <godot_cpp/core/class_db.hpp>
#include <godot_cpp/godot.hpp>
#if __has_include(<godot_cpp/classes/node.hpp>)
#include <godot_cpp/classes/node.hpp>
#endif
#else
namespace godot {
enum ModuleInitializationLevel {
    MODULE_INITIALIZATION_LEVEL_CORE,
    MODULE_INITIALIZATION_LEVEL_SERVERS,
    MODULE_INITIALIZATION_LEVEL_SCENE,
    MODULE_INITIALIZATION_LEVEL_EDITOR,
};
}
#endif

namespace godot {
/// Without godot-cpp, a `Node *` is the engine's own object pointer.
class Node;
} // namespace godot

namespace gdextest {

class ExtensionAdapter {
public:
    virtual ~ExtensionAdapter() = default;

    virtual void on_initialize(godot::ModuleInitializationLevel) {}
    virtual void on_uninitialize(godot::ModuleInitializationLevel) {}
    /// The host node is in the tree, and the tests are about to start.
    virtual void on_ready(godot::Node *) {}
};

class AdapterRegistry {
public:
    static AdapterRegistry &instance();

    void add_adapter(ExtensionAdapter *adapter);
    const std::vector<ExtensionAdapter *> &adapters() const { return adapters_; }

    void dispatch_initialize(godot::ModuleInitializationLevel level);
    void dispatch_ready(godot::Node *tree_node);
    /// In reverse order of registration.
    void dispatch_uninitialize(godot::ModuleInitializationLevel level);

private:
    std::vector<ExtensionAdapter *> adapters_;
};

template <typename Adapter>
struct AdapterRegistrar {
    AdapterRegistrar() {
        static Adapter adapter;
        [[maybe_unused]] static const bool added = (AdapterRegistry::instance().add_adapter(&adapter), true);
    }
};

} // namespace gdextest

namespace gdextest_adapter {

/// The host node calls this once it is ready. A project may replace src/support/adapter.cpp, which defines it.
void maybe_run(godot::Node *tree_node);

} // namespace gdextest_adapter

#define GDEX_REGISTER_ADAPTER(Class) static const ::gdextest::AdapterRegistrar<Class> gdextest_adapter_##Class;
