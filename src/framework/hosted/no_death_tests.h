// Read before a GoogleTest file with death tests, when it is compiled for Windows.
//
// There GoogleTest starts its program again for each death test. That would be a second engine, and whatever ended it
// would count as the expected death. So each of these assertions fails instead.
#pragma once

#include "gtest/gtest.h"

#undef GTEST_DEATH_TEST_
#define GTEST_DEATH_TEST_(statement, predicate, matcher, fail)                                                         \
    GTEST_AMBIGUOUS_ELSE_BLOCKER_                                                                                      \
    if (::testing::internal::AlwaysFalse()) {                                                                          \
        statement;                                                                                                     \
    } else                                                                                                             \
        fail("a death test cannot run on Windows inside the engine; put it behind `#ifndef _WIN32`")
