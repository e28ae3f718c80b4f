#include <gdextest/assert.h>
#include <gdextest/registry.h>

GDEX_TEST(smoke, framework_is_wired) { GDEX_EXPECT_EQ(1 + 1, 2); }
