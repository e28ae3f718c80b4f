// The two ways to run the tests, under the tool or stand-alone, and how either ends.
#pragma once

#include "c_interface.h"

namespace gdextest::detail {

/// Offers the tests to the tool's worker.
void publish_provider(void *host_node);

/// Selects, runs and reports the tests without the tool, then quits.
void run_standalone(void *host_node);

enum ExitCode { kGreen = 0, kRed = 1, kError = 2, kNothingSelected = 4 };

void quit(void *host_node, ExitCode code);

/// Ends the run before its first test.
void quit_with_error(void *host_node, const std::string &message);

/// Calls the shutdown callback. Returns what it threw, or nothing.
std::string shut_down_host();

} // namespace gdextest::detail
