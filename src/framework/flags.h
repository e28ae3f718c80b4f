// The `--gdextest-*` arguments of the engine.
#pragma once

#include "gdextest/registry.h"

namespace gdextest::detail {

struct Flags {
    Filter filter;
    std::vector<std::string> json_paths;
    std::vector<std::string> allowed_errors;
    bool shows_progress = false;
    /// The first usage error.
    std::string error;
};

/// `getter` is the method of `OS` that lists them.
std::vector<std::string> engine_arguments(const char *getter);

/// The budgets among the arguments go into `runtime_config()`.
Flags parse_flags(const std::vector<std::string> &arguments);

/// Parses the arguments after `--`.
Flags read_flags();

} // namespace gdextest::detail
