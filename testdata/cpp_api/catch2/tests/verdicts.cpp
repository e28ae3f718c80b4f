#define CATCH_CONFIG_MAIN
#include "framework.h"

#include <cstdlib>
#include <stdexcept>

TEST_CASE("takes \"w/h\", in cells", "[quick]") { // named
    CHECK(3 * 4 == 12);
}

TEST_CASE("sections") {
    int runs = 0;
    SECTION("good") { CHECK(++runs == 1); }
    SECTION("bad") {
        INFO("a hint");
        CHECK(++runs == 2); // section
    }
}

TEST_CASE("twin") { CHECK(true); }
TEST_CASE("TWIN") { REQUIRE(false); }
TEST_CASE("crashes") { std::abort(); }
TEST_CASE("throws") { throw std::runtime_error("no luck"); }
TEST_CASE("generates") { CHECK(GENERATE(1, 2) == 1); }
TEST_CASE("hidden", "[.]") { CHECK(false); }
TEST_CASE("may fail", "[!mayfail]") { CHECK(false); }
TEST_CASE("should fail", "[!shouldfail]") { CHECK(false); }
TEST_CASE("should have failed", "[!shouldfail]") { CHECK(true); }
#ifdef SKIP
TEST_CASE("skips") { SKIP("not today"); }
#endif
