// The default adapter. A project may compile a file of its own in place of this one.
#include "gdextest/adapter.h"

#include "gdextest/runner.h"

void gdextest_adapter::maybe_run(godot::Node *tree_node) {
    if (gdextest::is_triggered()) {
        gdextest::AdapterRegistry::instance().dispatch_ready(tree_node);
        gdextest::run_all_and_quit(tree_node);
    }
}
