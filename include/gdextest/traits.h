// What the `tags` argument of the test macros can hold besides the built-in tags. Combine them with `|`.
#pragma once

#include "gdextest/config.h"

#include <string>
#include <vector>

namespace gdextest {

struct Traits {
    Traits(uint32_t built_in_tags = 0) : built_in_tags(built_in_tags) {}

    uint32_t built_in_tags;
    std::vector<std::string> tags;
    int64_t timeout_ms = 0;
    std::string isolation;
    std::string clock;
    std::string display;
    std::string serial;
    bool is_benchmark = false;
};

/// Tags add up; for the other traits the right side wins.
Traits operator|(Traits left, const Traits &right);

namespace traits {

/// A tag of your own, for `--tag` and `--exclude-tag`.
Traits tag(std::string name);
/// Limit on the whole test.
Traits timeout_ms(int64_t limit);
/// Tests of one group never run at the same time.
Traits serial(std::string group);
Traits isolate_test();
Traits isolate_suite();
Traits isolate_none();
Traits fixed_clock();
Traits real_clock();
/// An engine with a window, for screenshots.
Traits windowed();
Traits headless();

} // namespace traits

namespace detail {

Traits benchmark_traits();

} // namespace detail
} // namespace gdextest

// Using-declarations hide the project's names instead of clashing with them.
#define GDEXTEST_TRAITS(expression)                                                                                    \
    +[]() -> ::gdextest::Traits {                                                                                      \
        using ::gdextest::TAG_UNIT, ::gdextest::TAG_INTEGRATION, ::gdextest::TAG_ASYNC, ::gdextest::TAG_SLOW,          \
            ::gdextest::TAG_FLAKY, ::gdextest::traits::tag, ::gdextest::traits::timeout_ms,                            \
            ::gdextest::traits::serial, ::gdextest::traits::isolate_test, ::gdextest::traits::isolate_suite,           \
            ::gdextest::traits::isolate_none, ::gdextest::traits::fixed_clock, ::gdextest::traits::real_clock,         \
            ::gdextest::traits::windowed, ::gdextest::traits::headless;                                                \
        return (expression);                                                                                           \
    }
