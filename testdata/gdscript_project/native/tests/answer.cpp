#include "answer.h"

#include "gdextest/assert.h"
#include "gdextest/registry.h"

GDEX_TEST(answer, is_positive) { GDEX_EXPECT_GT(ANSWER, 0); }
