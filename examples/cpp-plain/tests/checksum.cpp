#include "checksum.h"

#include <gdextest/assert.h>
#include <gdextest/registry.h>

GDEX_TEST(checksum, matches_the_published_value) { GDEX_EXPECT_EQ(checksum("abcde", 5), 0xC8F0); }

GDEX_TEST(checksum, notices_swapped_bytes) { GDEX_EXPECT_NE(checksum("ab", 2), checksum("ba", 2)); }
