// The cases of doctest, GoogleTest and Catch2, as tests of ours.
#pragma once

#include "session.h"

namespace gdextest::detail {

/// Appends those of every framework that has a bridge in this library.
void add_hosted_tests(std::vector<ListedTest> &tests);

} // namespace gdextest::detail
