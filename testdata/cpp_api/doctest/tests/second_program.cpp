#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>

struct Rig {
    int size() const { return 2; }
};

Rig make_rig() { return {}; }

TEST_CASE("has a main and a Rig too") {
    CHECK(make_rig().size() == 2);
    CHECK((std::cout << "a stream works" << std::endl).good());
}
