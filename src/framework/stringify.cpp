#include "gdextest/stringify.h"

#include <cstdio>
#include <cstdlib>
#include <vector>

#if GDEXTEST_HAS_GODOT_CPP
#include <godot_cpp/variant/utility_functions.hpp>
#endif

namespace gdextest {

std::string to_std_string(const std::string &text) { return text; }

std::string to_std_string(const char *text) { return text ? text : "(null)"; }

bool str_starts_with(const std::string &text, const std::string &prefix) { return text.starts_with(prefix); }

bool str_ends_with(const std::string &text, const std::string &suffix) { return text.ends_with(suffix); }

std::string detail::print_real(long double value, size_t size) {
    char text[64];
    for (int digits = 6; digits <= 36; ++digits) {
        std::snprintf(text, sizeof(text), "%.*Lg", digits, value);
        const long double read_back = size == sizeof(float)    ? std::strtof(text, nullptr)
                                      : size == sizeof(double) ? std::strtod(text, nullptr)
                                                               : std::strtold(text, nullptr);
        if (read_back == value) {
            break;
        }
    }
    return text;
}

std::string detail::print_address(const volatile void *address) {
    char text[32];
    // Not %p, which has no `0x` on Windows. By that prefix a label is known to hold an address.
    std::snprintf(text, sizeof(text), "0x%llx", reinterpret_cast<unsigned long long>(address));
    return address ? text : "nullptr";
}

std::string detail::print_bytes(const void *bytes, size_t size, bool show_contents) {
    std::string text = "<" + std::to_string(size) + "-byte object";
    for (size_t index = 0; show_contents && index < size; ++index) {
        char byte[4];
        std::snprintf(byte, sizeof(byte), " %02x", static_cast<const unsigned char *>(bytes)[index]);
        text += byte;
    }
    return text + ">";
}

#if GDEXTEST_HAS_GODOT_CPP

std::string to_std_string(const godot::String &text) {
    const godot::CharString utf8 = text.utf8();
    return std::string(utf8.get_data(), static_cast<size_t>(utf8.length()));
}

namespace {

/// `parents` are the containers around `value`, which may hold themselves.
std::string print_nested(const godot::Variant &value, std::vector<const godot::Variant *> parents) {
    using godot::Variant;
    switch (value.get_type()) {
    case Variant::OBJECT:
    case Variant::CALLABLE:
    case Variant::SIGNAL:
    case Variant::RID:
        return to_std_string(value.stringify());
    case Variant::ARRAY:
    case Variant::DICTIONARY:
        break;
    default:
        // Unlike `stringify`, this names the type and keeps every digit.
        return to_std_string(godot::UtilityFunctions::var_to_str(value));
    }
    for (const Variant *parent : parents) {
        if (godot::UtilityFunctions::is_same(*parent, value)) {
            return "...";
        }
    }
    parents.push_back(&value);
    const bool is_array = value.get_type() == Variant::ARRAY;
    const godot::Array items = is_array ? value.operator godot::Array() : value.operator godot::Dictionary().keys();
    std::string text;
    for (int64_t index = 0; index < items.size(); ++index) {
        text += (index ? ", " : "") + print_nested(items[index], parents);
        if (!is_array) {
            text += ": " + print_nested(value.get(items[index]), parents);
        }
    }
    return is_array ? "[" + text + "]" : "{" + text + "}";
}

} // namespace

std::string detail::print_variant(const godot::Variant &value) { return print_nested(value, {}); }

#endif

} // namespace gdextest
