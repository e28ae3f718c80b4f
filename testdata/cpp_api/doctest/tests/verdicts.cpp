#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include "area.h"

#include <doctest/doctest.h>

TEST_SUITE("geo::Area") {
    TEST_CASE("takes \"w/h\", in cells") { // named
        CHECK(area(3, 4) == 12);
    }
}

TEST_CASE("subcases") {
    int runs = 0;
    SUBCASE("good") { CHECK(++runs == 1); }
    SUBCASE("bad") {
        INFO("a hint");
        CHECK(++runs == 2); // subcase
    }
}

TEST_CASE("twin") { CHECK(true); }
TEST_CASE("twin") { REQUIRE(false); }
TEST_CASE("crashes") { std::abort(); }
TEST_CASE("hangs") {
    for (;;) {
        sleep(1);
    }
}
TEST_CASE("throws") { throw std::runtime_error("no luck"); }
TEST_CASE("warns") { WARN(false); }
TEST_CASE("skipped" * doctest::skip()) { CHECK(false); }
TEST_CASE("may fail" * doctest::may_fail()) { CHECK(false); }
TEST_CASE("should fail" * doctest::should_fail()) { CHECK(false); }
TEST_CASE("should have failed" * doctest::should_fail()) { CHECK(true); }
TEST_CASE("fails too seldom" * doctest::expected_failures(2)) { CHECK(false); }
TEST_CASE_TEMPLATE("is signed", T, int, unsigned) { CHECK(T(-1) < T(0)); }

TEST_CASE("reads and writes a file") {
    int expected = 0;
    std::ifstream("tests/data/area.txt") >> expected;
    CHECK(area(3, 4) == expected);
    std::ofstream("tests/data/area.txt") << "spoilt";
}

struct Rig {
    int size() const { return 1; }
};

Rig make_rig() { return {}; }

TEST_CASE("has a Rig") { CHECK(make_rig().size() == 1); }
