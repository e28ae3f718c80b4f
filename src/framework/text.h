// Text for messages.
#pragma once

#include <string>

namespace gdextest::detail {

/// Inside a catch block: `what()`, or a stand-in for it.
std::string describe_exception();

/// Leaves out the middle of a text that is too long for a report.
void shorten(std::string &text);
/// Shortens two printed values so that their first difference remains.
void shorten_pair(std::string &left, std::string &right);

/// Prints one line of the runner's own output.
void print_line(const std::string &line);

} // namespace gdextest::detail
