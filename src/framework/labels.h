// The names of a parametrised test's cases.
#pragma once

#include "gdextest/registry.h"

namespace gdextest::detail {

/// One for each case, all different. They are the same in every process, since each engine lists the tests anew.
std::vector<std::string> labels_of(const Table &table);

} // namespace gdextest::detail
