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

std::vector<std::string> engine_arguments(const char *getter);

/// Reads the arguments after `--`. The budgets among them go into `runtime_config()`.
Flags read_flags();

} // namespace gdextest::detail
