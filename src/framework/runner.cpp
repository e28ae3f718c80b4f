#include "gdextest/runner.h"

#include "bindings.h"
#include "flags.h"
#include "run_modes.h"
#include "text.h"

#include <utility>

namespace gdextest {
namespace {

HostConfig host_config;
bool has_bootstrapped = false;

bool has_environment(const char *name) { return EngineValue::singleton("OS").call("has_environment", name).to_bool(); }

} // namespace

void configure_host(const HostConfig &config) {
    host_config = config;
    has_bootstrapped = false;
}

void bootstrap_host() {
    has_bootstrapped = true;
    if (host_config.bootstrap) {
        host_config.bootstrap();
    }
}

void shutdown_host() {
    if (host_config.shutdown) {
        host_config.shutdown();
    }
}

bool is_triggered() {
    for (const char *getter : {"get_cmdline_user_args", "get_cmdline_args"}) {
        for (const std::string &argument : detail::engine_arguments(getter)) {
            if (argument == "--gdextest-run") {
                return true;
            }
        }
    }
    return has_environment("GDX_RUN_TESTS");
}

void run_all_and_quit(void *tree_node) {
    static bool has_started = false;
    if (!tree_node || !is_triggered() || std::exchange(has_started, true)) {
        return;
    }
    try {
        // A custom entry or adapter may have registered the monitor or called the bootstrap already.
        if (!EngineValue::singleton("ClassDB").call("class_exists", "SignalMonitor").to_bool()) {
            bindings::register_signal_monitor();
        }
        bindings::require_test_classes();
        if (!has_bootstrapped) {
            bootstrap_host();
        }
        if (has_environment("GDEXTEST_CHANNEL")) {
            detail::publish_provider(tree_node);
        } else {
            detail::run_standalone(tree_node);
        }
    } catch (...) {
        detail::quit_with_error(tree_node, "exception before the first test: " + detail::describe_exception());
    }
}

void detail::quit(void *host_node, ExitCode code) {
    EngineValue::object(host_node).call("get_tree").call("quit", static_cast<int>(code));
}

void detail::quit_with_error(void *host_node, const std::string &message) {
    print_line("gdextest: " + message);
    quit(host_node, kError);
}

std::string detail::shut_down_host() {
    try {
        shutdown_host();
        return {};
    } catch (...) {
        return "the shutdown callback threw an exception: " + describe_exception();
    }
}

} // namespace gdextest
