// Which tests a `Filter` picks. The tool picks the same ones in the same order.
#pragma once

#include "gdextest/registry.h"

namespace gdextest::detail {

std::vector<const TestCase *> select(const std::vector<const TestCase *> &tests, const Filter &filter);

} // namespace gdextest::detail
