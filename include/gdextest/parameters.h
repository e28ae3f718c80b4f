// Parametrised tests: one body, run once for each value of a table. The body sees the value as `param`.
#pragma once

#include "gdextest/registry.h"
#include "gdextest/stringify.h"

#include <initializer_list>

namespace gdextest::detail {

template <typename T>
std::vector<T> table(std::initializer_list<T> values) {
    return values;
}

template <typename Range>
auto table(const Range &values) {
    std::vector<std::decay_t<decltype(*std::begin(values))>> copy;
    for (const auto &value : values) {
        copy.push_back(value);
    }
    return copy;
}

/// Only text and numbers name a case: other values may print differently in each process, as addresses do.
template <typename T>
std::string label_of(const T &value) {
    if constexpr (requires { to_std_string(value.name); }) {
        return to_std_string(value.name);
    } else if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
        return stringify(value);
    } else if constexpr (requires { to_std_string(value); } && !IsVariant<T>) {
        return to_std_string(value);
    } else {
        return {};
    }
}

template <auto make_table>
using ParameterOf = typename decltype(make_table())::value_type;

template <auto make_table>
std::vector<Parameter> parameters_of() {
    std::vector<Parameter> parameters;
    for (const ParameterOf<make_table> &value : std::add_const_t<decltype(make_table())>(make_table())) {
        parameters.push_back({label_of(value), [value]() -> const void * { return &value; }});
    }
    return parameters;
}

template <auto make_table, auto body>
auto with_parameter(TestContext &ctx) {
    return body(ctx, *static_cast<const ParameterOf<make_table> *>(ctx.parameter()));
}

} // namespace gdextest::detail

#define GDEXTEST_TEST_P(Result, body, values, suite, name, traits, ...)                                                \
    static auto values() { return ::gdextest::detail::table(__VA_ARGS__); }                                            \
    static Result body(::gdextest::TestContext &, const ::gdextest::detail::ParameterOf<&values> &);                   \
    static const ::gdextest::Registrar GDEXTEST_JOIN(body, _registrar)(                                                \
        suite, name, &::gdextest::detail::with_parameter<&values, &body>, __FILE__, __LINE__, traits,                  \
        &::gdextest::detail::parameters_of<&values>);                                                                  \
    static Result body([[maybe_unused]] ::gdextest::TestContext &ctx,                                                  \
                       [[maybe_unused]] const ::gdextest::detail::ParameterOf<&values> &param)

// The last argument is a braced list or any range.
#define GDEX_TEST_P(suite, name, ...)                                                                                  \
    GDEXTEST_TEST_P(void, gdextest_##suite##_test_##name, gdextest_##suite##_table_##name, #suite, #name, nullptr,     \
                    __VA_ARGS__)
#define GDEX_TEST_P_T(suite, name, tags, ...)                                                                          \
    GDEXTEST_TEST_P(void, gdextest_##suite##_test_##name, gdextest_##suite##_table_##name, #suite, #name,              \
                    GDEXTEST_TRAITS(tags), __VA_ARGS__)
#define GDEX_TEST_ASYNC_P(suite, name, ...)                                                                            \
    GDEXTEST_TEST_P(::gdextest::Task, gdextest_##suite##_test_##name, gdextest_##suite##_table_##name, #suite, #name,  \
                    nullptr, __VA_ARGS__)
#define GDEX_TEST_ASYNC_P_T(suite, name, tags, ...)                                                                    \
    GDEXTEST_TEST_P(::gdextest::Task, gdextest_##suite##_test_##name, gdextest_##suite##_table_##name, #suite, #name,  \
                    GDEXTEST_TRAITS(tags), __VA_ARGS__)
