// Assertions. `EXPECT` records a failure and carries on; `ASSERT` also ends the test.
#pragma once

#include "gdextest/context.h"
#include "gdextest/near.h"
#include "gdextest/signals.h"
#include "gdextest/stringify.h"

#include <cmath>
#include <cstdio>
#include <exception>

namespace gdextest::detail {

/// Where an assertion is written, and the source text of its operands.
struct Site {
    const char *file;
    int line;
    const char *left;
    const char *right = "";
    /// A C string prints in quotes and other strings do not. The diff leaves those quotes out.
    bool has_c_string = false;
};

enum class TextCheck { Equal, NotEqual, Contains, StartsWith, EndsWith, Empty, NotEmpty };

// Each of these counts one assertion. Those that return a bool say whether it passed.
bool check_that(TestContext &ctx, const Site &site, bool passed, const char *complaint);
void check_text(TestContext &ctx, const Site &site, TextCheck check, const std::string &left,
                const std::string &right = {});
void check_error_since(TestContext &ctx, const Site &site, int64_t since, const std::string &text);

bool fail_comparison(TestContext &ctx, const Site &site, const char *op, const std::string &left,
                     const std::string &right);
int64_t engine_error_count();

/// Inside a catch block: `what()`, or a stand-in for it. Rethrows the `Stop` of a failed assertion or a skip.
std::string describe_caught();

template <typename A, typename B>
bool check_near(TestContext &ctx, const Site &site, const A &left, const B &right, const double *tolerance = nullptr) {
    const std::string problem = explain_distance(components_of(left), components_of(right), tolerance);
    return ctx.check(problem.empty()) ||
           fail_comparison(ctx, site, "near", stringify(left), stringify(right) + problem);
}

template <typename A, typename B>
bool check_within(TestContext &ctx, const Site &site, const A &left, const B &right, double tolerance) {
    return check_near(ctx, site, left, right, &tolerance);
}

/// Orders integers of any signedness by value.
struct Integer {
    bool is_not_negative;
    unsigned long long bits;

    auto operator<=>(const Integer &) const = default;
};

template <typename A, typename B>
concept MixedSigns = std::is_integral_v<A> && std::is_integral_v<B> && std::is_signed_v<A>
!= std::is_signed_v<B>;

template <typename... Ts>
concept HasCString = (IsCString<std::remove_reference_t<Ts>> || ...);

// These two let `size()` be compared with a literal without a warning.
template <typename T, typename Other>
decltype(auto) equatable(const T &value, const Other &) {
    if constexpr (MixedSigns<T, Other>) {
        return static_cast<std::common_type_t<T, Other>>(value);
    } else {
        return value;
    }
}

template <typename T, typename Other>
decltype(auto) orderable(const T &value, const Other &) {
    if constexpr (MixedSigns<T, Other>) {
        return Integer{value == T{} || value > T{}, static_cast<unsigned long long>(value)};
    } else {
        return value;
    }
}

} // namespace gdextest::detail

#define GDEXTEST_SITE(...) (::gdextest::detail::Site{__FILE__, __LINE__, __VA_ARGS__})

// The operands are arguments, so their temporaries live to the end of the check. The lambda is written at the
// assertion, so it sees the operators and `stringify` overloads that the project declared after this header.
#define GDEXTEST_COMPARE(prefix, test, adapt, op, a_text, b_text, ...)                                                 \
    [](::gdextest::TestContext &gdextest_ctx, const auto &gdextest_a, const auto &gdextest_b) {                        \
        using ::gdextest::stringify;                                                                                   \
        return gdextest_ctx.check(prefix static_cast<bool>(::gdextest::detail::adapt(                                  \
                   gdextest_a, gdextest_b) test ::gdextest::detail::adapt(gdextest_b, gdextest_a))) ||                 \
               ::gdextest::detail::fail_comparison(                                                                    \
                   gdextest_ctx,                                                                                       \
                   GDEXTEST_SITE(a_text, b_text,                                                                       \
                                 ::gdextest::detail::HasCString<decltype(gdextest_a), decltype(gdextest_b)>),          \
                   op, stringify(gdextest_a), stringify(gdextest_b));                                                  \
    }(ctx, __VA_ARGS__)
#define GDEXTEST_THAT(passed, text, complaint)                                                                         \
    ::gdextest::detail::check_that(ctx, GDEXTEST_SITE(text), static_cast<bool>(passed), complaint)
#define GDEXTEST_EXPECT(check) static_cast<void>(check)
#define GDEXTEST_ASSERT(check, message)                                                                                \
    do {                                                                                                               \
        if (!(check)) {                                                                                                \
            GDEX_ABORT_TEST(message);                                                                                  \
        }                                                                                                              \
    } while (false)

#define GDEX_FAIL(message) (ctx).fail(__FILE__, __LINE__, message)
#define GDEX_ABORT_TEST(message) ::gdextest::TestContext::abort_test(__FILE__, __LINE__, message)
#define GDEX_SKIP(message) ::gdextest::TestContext::skip(__FILE__, __LINE__, message)

#define GDEXTEST_FAIL_UNLESS(passed, prefix, message)                                                                  \
    do {                                                                                                               \
        if (!(ctx).check(passed)) {                                                                                    \
            GDEX_FAIL(prefix + ::gdextest::to_std_string(message));                                                    \
        }                                                                                                              \
    } while (false)
#define GDEX_FAIL_IF(c, message) GDEXTEST_FAIL_UNLESS(!static_cast<bool>(c), "failed on (" #c "): ", message)
#define GDEX_FAIL_UNLESS(c, message) GDEXTEST_FAIL_UNLESS(static_cast<bool>(c), "failed on !(" #c "): ", message)

#define GDEX_EXPECT(c) GDEXTEST_EXPECT(GDEXTEST_THAT(c, #c, "condition false"))
#define GDEX_EXPECT_TRUE(c) GDEXTEST_EXPECT(GDEXTEST_THAT(c, #c, "condition false"))
#define GDEX_EXPECT_FALSE(c) GDEXTEST_EXPECT(GDEXTEST_THAT(!static_cast<bool>(c), #c, "condition true"))
#define GDEX_EXPECT_NULL(p) GDEXTEST_EXPECT(GDEXTEST_THAT((p) == nullptr, #p, "expected null"))
#define GDEX_EXPECT_NOT_NULL(p) GDEXTEST_EXPECT(GDEXTEST_THAT(!((p) == nullptr), #p, "expected non-null"))

#define GDEX_ASSERT_TRUE(c) GDEXTEST_ASSERT(GDEXTEST_THAT(c, #c, "assert condition false"), #c)
#define GDEX_ASSERT_FALSE(c) GDEXTEST_ASSERT(GDEXTEST_THAT(!static_cast<bool>(c), #c, "assert condition true"), #c)
#define GDEX_ASSERT_NULL(p) GDEXTEST_ASSERT(GDEXTEST_THAT((p) == nullptr, #p, "expected null"), #p " was not null")
#define GDEX_ASSERT_NOT_NULL(p)                                                                                        \
    GDEXTEST_ASSERT(GDEXTEST_THAT(!((p) == nullptr), #p, "expected non-null"), #p " was null")

// The second operand may hold unprotected commas, as `std::vector{1, 2}` does.
#define GDEX_EXPECT_EQ(a, ...)                                                                                         \
    GDEXTEST_EXPECT(GDEXTEST_COMPARE(!!, ==, equatable, "==", #a, #__VA_ARGS__, a, __VA_ARGS__))
#define GDEX_EXPECT_NE(a, ...)                                                                                         \
    GDEXTEST_EXPECT(GDEXTEST_COMPARE(!, ==, equatable, "!=", #a, #__VA_ARGS__, a, __VA_ARGS__))
#define GDEX_EXPECT_LT(a, b) GDEXTEST_EXPECT(GDEXTEST_COMPARE(!!, <, orderable, "<", #a, #b, a, b))
#define GDEX_EXPECT_LE(a, b) GDEXTEST_EXPECT(GDEXTEST_COMPARE(!!, <=, orderable, "<=", #a, #b, a, b))
#define GDEX_EXPECT_GT(a, b) GDEXTEST_EXPECT(GDEXTEST_COMPARE(!!, >, orderable, ">", #a, #b, a, b))
#define GDEX_EXPECT_GE(a, b) GDEXTEST_EXPECT(GDEXTEST_COMPARE(!!, >=, orderable, ">=", #a, #b, a, b))
#define GDEX_ASSERT_EQ(a, ...)                                                                                         \
    GDEXTEST_ASSERT(GDEXTEST_COMPARE(!!, ==, equatable, "==", #a, #__VA_ARGS__, a, __VA_ARGS__),                       \
                    "equality assertion failed")
#define GDEX_ASSERT_NE(a, ...)                                                                                         \
    GDEXTEST_ASSERT(GDEXTEST_COMPARE(!, ==, equatable, "!=", #a, #__VA_ARGS__, a, __VA_ARGS__),                        \
                    "inequality assertion failed")

// These compare each component of a vector, a transform, a colour and so on, or each element of a range.
#define GDEXTEST_NEAR(a_text, b_text, a, b, tolerance)                                                                 \
    ::gdextest::detail::check_within(ctx, GDEXTEST_SITE(a_text, b_text), a, b, static_cast<double>(tolerance))
#define GDEX_EXPECT_NEAR(a, b, tolerance) GDEXTEST_EXPECT(GDEXTEST_NEAR(#a, #b, a, b, tolerance))
#define GDEX_ASSERT_NEAR(a, b, tolerance)                                                                              \
    GDEXTEST_ASSERT(GDEXTEST_NEAR(#a, #b, a, b, tolerance), #a " was not near " #b)
#define GDEX_EXPECT_APPROX(a, b) GDEXTEST_EXPECT(::gdextest::detail::check_near(ctx, GDEXTEST_SITE(#a, #b), a, b))
#define GDEX_ASSERT_APPROX(a, b)                                                                                       \
    GDEXTEST_ASSERT(::gdextest::detail::check_near(ctx, GDEXTEST_SITE(#a, #b), a, b), #a " was not near " #b)

#define GDEXTEST_TEXT(check, a_text, b_text, a, b)                                                                     \
    ::gdextest::detail::check_text(ctx, GDEXTEST_SITE(a_text, b_text), ::gdextest::detail::TextCheck::check,           \
                                   ::gdextest::to_std_string(a), ::gdextest::to_std_string(b))
#define GDEX_EXPECT_STR_EQ(a, b) GDEXTEST_TEXT(Equal, #a, #b, a, b)
#define GDEX_EXPECT_STR_NE(a, b) GDEXTEST_TEXT(NotEqual, #a, #b, a, b)
#define GDEX_EXPECT_STR_CONTAINS(a, b) GDEXTEST_TEXT(Contains, #a, #b, a, b)
#define GDEX_EXPECT_STR_STARTS_WITH(a, b) GDEXTEST_TEXT(StartsWith, #a, #b, a, b)
#define GDEX_EXPECT_STR_ENDS_WITH(a, b) GDEXTEST_TEXT(EndsWith, #a, #b, a, b)
#define GDEX_EXPECT_STR_EMPTY(a) GDEXTEST_TEXT(Empty, #a, "", a, "")
#define GDEX_EXPECT_STR_NOT_EMPTY(a) GDEXTEST_TEXT(NotEmpty, #a, "", a, "")

#define GDEX_EXPECT_THROW(statement, Type)                                                                             \
    do {                                                                                                               \
        (ctx).check(true);                                                                                             \
        try {                                                                                                          \
            statement;                                                                                                 \
            GDEX_FAIL(#statement " expected to throw " #Type);                                                         \
        } catch (const Type &) {                                                                                       \
        } catch (...) {                                                                                                \
            GDEX_FAIL(#statement " threw unexpected exception type instead of " #Type ": " +                           \
                      ::gdextest::detail::describe_caught());                                                          \
        }                                                                                                              \
    } while (false)
#define GDEX_EXPECT_ANY_THROW(statement)                                                                               \
    do {                                                                                                               \
        (ctx).check(true);                                                                                             \
        try {                                                                                                          \
            statement;                                                                                                 \
            GDEX_FAIL(#statement " expected to throw an exception");                                                   \
        } catch (const ::gdextest::detail::Stop &) {                                                                   \
            throw;                                                                                                     \
        } catch (...) {                                                                                                \
        }                                                                                                              \
    } while (false)
#define GDEX_EXPECT_NO_THROW(statement)                                                                                \
    do {                                                                                                               \
        (ctx).check(true);                                                                                             \
        try {                                                                                                          \
            statement;                                                                                                 \
        } catch (...) {                                                                                                \
            GDEX_FAIL(#statement " threw exception: " + ::gdextest::detail::describe_caught());                        \
        }                                                                                                              \
    } while (false)

/// Passes if `statement` raises an engine error that contains `text`. Such errors then do not fail the test.
#define GDEX_EXPECT_ERROR(statement, text)                                                                             \
    do {                                                                                                               \
        const int64_t gdextest_errors_before = ::gdextest::detail::engine_error_count();                               \
        statement;                                                                                                     \
        ::gdextest::detail::check_error_since(ctx, GDEXTEST_SITE(#statement), gdextest_errors_before,                  \
                                              ::gdextest::to_std_string(text));                                        \
    } while (false)
