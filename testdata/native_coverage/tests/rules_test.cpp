#include "../src/rules.h"

#include <gdextest/assert.h>
#include <gdextest/registry.h>

GDEX_TEST(first, hits) { GDEX_EXPECT_EQ(damage(2), 2); }
GDEX_TEST(second, hits) { GDEX_EXPECT_EQ(damage(3), 4); }
GDEX_TEST(third, hits) { GDEX_EXPECT_EQ(damage(4), twice(3.0)); }
