#include "counter.h"

TEST(Plain, SeesTheEnvironment) { // named
    EXPECT_EQ(prepared, 1);
}
TEST(Plain, Fails) {
    EXPECT_EQ(1, 2) << "a hint"; // fails
}
TEST(Plain, Crashes) { std::abort(); }
TEST(Plain, Throws) { throw std::runtime_error("no luck"); }
TEST(Plain, Skips) { GTEST_SKIP() << "not today"; }
TEST(Plain, DISABLED_Off) { FAIL(); }
TEST(Death, Aborts) { EXPECT_DEATH(std::abort(), ""); }
TEST(Death, Exits) { EXPECT_EXIT(std::exit(3), testing::ExitedWithCode(3), ""); }
TEST(Death, Survives) { EXPECT_DEATH(void(), ""); }

struct Door {
    MOCK_METHOD(void, open, ());
};

TEST(Mock, IsNeverCalled) {
    Door door;
    EXPECT_CALL(door, open());
}

TEST(Mock, Leaks) { EXPECT_CALL(*new Door, open()); }

struct Broken : testing::Test {
    static void SetUpTestSuite() { FAIL() << "no suite"; }
};
TEST_F(Broken, NeverRuns) {}

struct Even : testing::TestWithParam<int> {};
TEST_P(Even, Divides) { EXPECT_EQ(GetParam() % 2, 0); }
INSTANTIATE_TEST_SUITE_P(Small, Even, testing::Values(2, 3));
