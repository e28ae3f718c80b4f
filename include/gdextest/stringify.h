// How values appear in failures. Add an `operator<<` or a `stringify` overload for a type of your own.
#pragma once

#include "gdextest/strings.h"

#include <sstream>
#include <type_traits>
#include <utility>

#if GDEXTEST_HAS_GODOT_CPP
#include <godot_cpp/variant/variant.hpp>
#endif

namespace gdextest {

// A single template, so that any overload of the project's is a better match.
template <typename T>
std::string stringify(const T &value);

namespace detail {

/// The shortest text that reads back as the same number.
std::string print_real(long double value, size_t size);
std::string print_address(const volatile void *address);
std::string print_bytes(const void *bytes, size_t size, bool show_contents);

#if GDEXTEST_HAS_GODOT_CPP
std::string print_variant(const godot::Variant &value);

template <typename T>
concept IsVariant = std::is_same_v<T, godot::Variant>;
template <typename T>
concept IsEngineString = std::is_same_v<T, godot::String>;
template <typename T>
concept IsEngineValue = std::is_class_v<T> && std::is_convertible_v<const T &, godot::Variant>;
#else
template <typename T>
concept IsVariant = false;
template <typename T>
concept IsEngineString = false;
template <typename T>
concept IsEngineValue = false;
#endif

template <typename T>
concept IsCString = std::is_same_v < std::decay_t<T>,
const char * > || std::is_same_v<std::decay_t<T>, char *>;

template <typename T>
concept IsStreamable = !IsVariant<T> && requires(std::ostream & stream, const T &value) {
    stream << value;
};

/// Quotes strings, so that `["a, b"]` differs from `["a", "b"]`.
template <typename T>
std::string print_element(const T &value) {
    if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, std::string_view> || IsEngineString<T>) {
        return '"' + to_std_string(value) + '"';
    } else {
        return stringify(value);
    }
}

template <typename Range>
std::string print_range(const Range &range) {
    std::string text = "[";
    const char *separator = "";
    for (const auto &element : range) {
        text += std::exchange(separator, ", ") + print_element(element);
    }
    return text + "]";
}

template <typename Tuple, size_t... indices>
std::string print_tuple(const Tuple &tuple, std::index_sequence<indices...>) {
    std::string text = "(";
    ((text += (indices ? ", " : "") + print_element(get<indices>(tuple))), ...);
    return text + ")";
}

template <typename T>
std::string print_composite(const T &value) {
    if constexpr (IsEngineValue<T>) {
        return print_variant(value);
    } else if constexpr (std::is_array_v<T> || requires { value.begin() != value.end(); }) {
        return print_range(value);
    } else if constexpr (requires { std::tuple_size<T>::value; }) {
        return print_tuple(value, std::make_index_sequence<std::tuple_size<T>::value>());
    } else if constexpr (requires { value.key, value.value; }) {
        return print_element(value.key) + ": " + print_element(value.value);
    } else if constexpr (requires { value.has_value(), *value; }) {
        return value.has_value() ? print_element(*value) : "(no value)";
    } else {
        return print_bytes(__builtin_addressof(value), sizeof(T), std::has_unique_object_representations_v<T>);
    }
}

} // namespace detail

template <typename T>
std::string stringify(const T &value) {
    if constexpr (std::is_same_v<T, bool>) {
        return value ? "true" : "false";
    } else if constexpr (std::is_null_pointer_v<T>) {
        return "nullptr";
    } else if constexpr (detail::IsCString<T>) {
        const char *text = value;
        return text ? '"' + std::string(text) + '"' : "(null)";
    } else if constexpr (std::is_integral_v<T> && !std::is_same_v<T, char>) {
        return std::to_string(+value);
    } else if constexpr (std::is_floating_point_v<T>) {
        return detail::print_real(value, sizeof(T));
    } else if constexpr (std::is_pointer_v<T> && std::is_convertible_v<T, const volatile void *>) {
        // Never followed: the object may be gone.
        return detail::print_address(value);
    } else if constexpr (detail::IsEngineString<T>) {
        return to_std_string(value);
    } else if constexpr (detail::IsStreamable<T> && !std::is_array_v<T>) {
        std::ostringstream stream;
        stream << value;
        return stream.str();
    } else if constexpr (std::is_enum_v<T>) {
        return std::to_string(+static_cast<std::underlying_type_t<T>>(value));
    } else {
        return detail::print_composite(value);
    }
}

} // namespace gdextest
