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

template <typename T>
Parameter parameter_of(const T &value) {
    const auto address = [value]() -> const void * { return &value; };
    if constexpr (requires { to_std_string(value.name); }) {
        return {to_std_string(value.name), LabelKind::Exact, address};
    } else if constexpr (std::is_arithmetic_v<T>) {
        return {stringify(value), LabelKind::Exact, address};
    } else if constexpr (std::is_enum_v<T>) {
        const std::string text = stringify(value);
        const bool is_number = text.find_first_not_of("-0123456789") == std::string::npos;
        return {text, is_number ? LabelKind::Enumerator : LabelKind::Exact, address};
    } else if constexpr (requires { to_std_string(value); } && !IsVariant<T>) {
        return {to_std_string(value), LabelKind::Exact, address};
    } else {
        return {stringify(value), LabelKind::Printed, address};
    }
}

template <auto make_table>
using ParameterOf = typename decltype(make_table())::value_type;

template <auto make_table>
Table cases_of(const char *source) {
    Table table{{}, source};
    for (const ParameterOf<make_table> &value : std::add_const_t<decltype(make_table())>(make_table())) {
        table.cases.push_back(parameter_of(value));
    }
    return table;
}

template <auto make_table, auto body>
auto with_parameter(TestContext &ctx) {
    return body(ctx, *static_cast<const ParameterOf<make_table> *>(ctx.parameter()));
}

} // namespace gdextest::detail

#define GDEXTEST_TABLE(values, source, ...)                                                                            \
    static auto values() { return ::gdextest::detail::table(__VA_ARGS__); }                                            \
    static ::gdextest::detail::Table GDEXTEST_JOIN(values, _cases)() {                                                 \
        return ::gdextest::detail::cases_of<&values>(source);                                                          \
    }

#define GDEXTEST_TEST_P(Result, body, values, suite, name, traits, source, ...)                                        \
    GDEXTEST_TABLE(values, source, __VA_ARGS__)                                                                        \
    static Result body(::gdextest::TestContext &, const ::gdextest::detail::ParameterOf<&values> &);                   \
    static const ::gdextest::Registrar GDEXTEST_JOIN(body, _registrar)(                                                \
        suite, name, &::gdextest::detail::with_parameter<&values, &body>, __FILE__, __LINE__, traits,                  \
        &GDEXTEST_JOIN(values, _cases));                                                                               \
    static Result body([[maybe_unused]] ::gdextest::TestContext &ctx,                                                  \
                       [[maybe_unused]] const ::gdextest::detail::ParameterOf<&values> &param)

// The last argument is a braced list or any range.
#define GDEX_TEST_P(suite, name, ...)                                                                                  \
    GDEXTEST_TEST_P(void, gdextest_##suite##_test_##name, gdextest_##suite##_table_##name, #suite, #name, nullptr,     \
                    #__VA_ARGS__, __VA_ARGS__)
#define GDEX_TEST_P_T(suite, name, tags, ...)                                                                          \
    GDEXTEST_TEST_P(void, gdextest_##suite##_test_##name, gdextest_##suite##_table_##name, #suite, #name,              \
                    GDEXTEST_TRAITS(tags), #__VA_ARGS__, __VA_ARGS__)
#define GDEX_TEST_ASYNC_P(suite, name, ...)                                                                            \
    GDEXTEST_TEST_P(::gdextest::Task, gdextest_##suite##_test_##name, gdextest_##suite##_table_##name, #suite, #name,  \
                    nullptr, #__VA_ARGS__, __VA_ARGS__)
#define GDEX_TEST_ASYNC_P_T(suite, name, tags, ...)                                                                    \
    GDEXTEST_TEST_P(::gdextest::Task, gdextest_##suite##_test_##name, gdextest_##suite##_table_##name, #suite, #name,  \
                    GDEXTEST_TRAITS(tags), #__VA_ARGS__, __VA_ARGS__)
#define GDEX_BENCH_P(suite, name, ...)                                                                                 \
    GDEXTEST_TEST_P(void, gdextest_##suite##_test_##name, gdextest_##suite##_table_##name, #suite, #name,              \
                    &::gdextest::detail::benchmark_traits, #__VA_ARGS__, __VA_ARGS__)
