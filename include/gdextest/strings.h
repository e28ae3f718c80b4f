// One string type for the `STR` assertions.
#pragma once

#include "gdextest/config.h"

#include <string>

#if GDEXTEST_HAS_GODOT_CPP
#include <godot_cpp/variant/string.hpp>
#endif

namespace gdextest {

std::string to_std_string(const std::string &text);
/// Null gives `(null)`.
std::string to_std_string(const char *text);
#if GDEXTEST_HAS_GODOT_CPP
std::string to_std_string(const godot::String &text);
#endif

template <typename View>
requires std::is_same_v<View, std::string_view> std::string to_std_string(View text) { return std::string(text); }

bool str_starts_with(const std::string &text, const std::string &prefix);
bool str_ends_with(const std::string &text, const std::string &suffix);

} // namespace gdextest
