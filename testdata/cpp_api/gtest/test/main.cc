#include <gtest/gtest.h>

int prepared = 0;

struct Preparation : testing::Environment {
    void SetUp() override { ++prepared; }
};

int main(int argc, char *argv[]) {
    testing::InitGoogleTest(&argc, argv);
    testing::AddGlobalTestEnvironment(new Preparation);
    return RUN_ALL_TESTS();
}
