// A comment marks each line that a stack must show.

#include <gdextest/assert.h>
#include <gdextest/registry.h>

#include <cstdio>
#include <cstdlib>
#include <thread>

namespace game {

[[gnu::always_inline]] inline int read(const volatile int *pointer) {
    return *pointer; // inlined
}

int damage(const int *pointer) {
    return read(pointer); // segfault
}

int descend(int depth) {
    volatile int padding[64] = {depth};
    return depth < 0 ? 0 : descend(depth + 1) + padding[0]; // overflow
}

void (*volatile callback)() = nullptr;

} // namespace game

GDEX_TEST(crash, segfault) {
    std::printf("a whole line\nand half");
    GDEX_EXPECT_EQ(game::damage(nullptr), 0); // caller
}

GDEX_TEST(crash, overflow) { GDEX_EXPECT_EQ(game::descend(0), 0); }

GDEX_TEST(crash, abort) {
    std::abort(); // abort
}

GDEX_TEST(crash, exit) {
    std::exit(3); // exit
}

GDEX_TEST(crash, exit_on_a_thread) {
    std::thread([] { std::exit(4); }).join(); // exit_on_a_thread
}

GDEX_TEST(crash, wild_call) {
    game::callback(); // wild_call
}

GDEX_TEST(crash, thread) { std::thread(game::damage, nullptr).join(); }

GDEX_TEST(hang, spins) {
    for (volatile bool forever = true; forever;) { // hang
    }
}
