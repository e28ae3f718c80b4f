#include <gdextest/assert.h>
#include <gdextest/registry.h>

GDEX_TEST(sum, is_small) { GDEX_EXPECT_EQ(SMALL, 1); }
GDEX_TEST(sum, is_wrong) { GDEX_EXPECT_EQ(1 + 1, 3); }
