#include "gdextest/adapter.h"

namespace gdextest {

AdapterRegistry &AdapterRegistry::instance() {
    static AdapterRegistry registry;
    return registry;
}

void AdapterRegistry::add_adapter(ExtensionAdapter *adapter) {
    if (adapter) {
        adapters_.push_back(adapter);
    }
}

void AdapterRegistry::dispatch_initialize(godot::ModuleInitializationLevel level) {
    for (ExtensionAdapter *adapter : std::vector(adapters_)) {
        adapter->on_initialize(level);
    }
}

void AdapterRegistry::dispatch_ready(godot::Node *tree_node) {
    for (ExtensionAdapter *adapter : std::vector(adapters_)) {
        adapter->on_ready(tree_node);
    }
}

void AdapterRegistry::dispatch_uninitialize(godot::ModuleInitializationLevel level) {
    for (ExtensionAdapter *adapter : std::vector(adapters_.rbegin(), adapters_.rend())) {
        adapter->on_uninitialize(level);
    }
}

} // namespace gdextest
