// Read before a file whose `main` sets something up. It turns that `main` into a function that runs around each case.
#pragma once

#include "cases.h"

namespace gdextest {
namespace hosted {

inline Main as_main(int (*function)()) {
    return [function](int, char **) { return function(); };
}

template <typename Arguments>
Main as_main(int (*function)(int, Arguments)) {
    return [function](int count, char **arguments) { return function(count, const_cast<Arguments>(arguments)); };
}

} // namespace hosted
} // namespace gdextest

#define GDEXTEST_QUOTE_FRAMEWORK(name) #name
#define GDEXTEST_FRAMEWORK_NAME(macro) GDEXTEST_QUOTE_FRAMEWORK(macro)

// The first declaration uses up the `int` that stands before the name.
#define main(...)                                                                                                      \
    gdextest_never_defined();                                                                                          \
    static int gdextest_own_main(__VA_ARGS__);                                                                         \
    static const bool gdextest_has_own_main = ::gdextest::hosted::add_own_main(                                        \
        GDEXTEST_FRAMEWORK_NAME(GDEXTEST_MAIN_OF), __FILE__, ::gdextest::hosted::as_main(gdextest_own_main));          \
    static int gdextest_own_main(__VA_ARGS__)
