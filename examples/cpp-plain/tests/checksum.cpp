#include "checksum.h"

#include <gdextest/assert.h>
#include <gdextest/registry.h>

GDEX_TEST(checksum, matches_the_published_value) { GDEX_EXPECT_EQ(0xC8F0, checksum("abcde", 5)); }

GDEX_TEST(checksum, notices_swapped_bytes) { GDEX_EXPECT_NE(checksum("ab", 2), checksum("ba", 2)); }
