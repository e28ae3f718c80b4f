// Mistakes that go unnoticed without a sanitizer. A comment marks each line that a report must name.

#include <gdextest/assert.h>
#include <gdextest/registry.h>

#include <climits>
#include <stdexcept>

namespace {

volatile int sink;
int *volatile block;

} // namespace

GDEX_TEST(memory, use_after_free) {
    block = new int[4]{};
    delete[] block;
    sink = block[1]; // use_after_free
    GDEX_EXPECT_TRUE(true);
}

GDEX_TEST(memory, heap_overflow) {
    block = new int[4]{};
    sink = block[4]; // heap_overflow
    delete[] block;
    GDEX_EXPECT_TRUE(true);
}

GDEX_TEST(memory, signed_overflow) {
    sink = INT_MAX;
    sink = sink + 1; // signed_overflow
    GDEX_EXPECT_TRUE(true);
}

GDEX_TEST(memory, is_clean) {
    int answer = 6 * 7;
    GDEX_EXPECT_THROW(throw std::runtime_error("unwinds"), std::runtime_error);
    GDEX_EXPECT_EQ(answer, 42);
}
