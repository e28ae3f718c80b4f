#include "gdextest/adapter.h"

#include "gdextest/runner.h"

int bootstraps = 0;

void gdextest_adapter::maybe_run(godot::Node *tree_node) {
    gdextest::configure_host({[] { ++bootstraps; }});
    gdextest::bootstrap_host();
    gdextest::run_all_and_quit(tree_node);
}
