#include "gdextest/assert.h"
#include "gdextest/registry.h"

#include <map>
#include <optional>

using gdextest::stringify;

namespace shop {

struct Opaque {
    unsigned char first, second;
    bool operator==(const Opaque &) const = default;
};

struct Streamed {
    bool operator==(const Streamed &) const { return false; }
};

struct Overloaded : Streamed {};
struct OverloadedNearby : Streamed {};
enum class Colour : unsigned char { Red = 65 };

std::ostream &operator<<(std::ostream &stream, const Streamed &) { return stream << "streamed"; }

std::string stringify(const OverloadedNearby &) { return "nearby"; }

} // namespace shop

namespace gdextest {

std::string stringify(const shop::Overloaded &) { return "overloaded"; }

} // namespace gdextest

GDEX_TEST(printing, standard_types) {
    const int numbers[] = {1, 2};
    GDEX_EXPECT_STR_EQ("true", stringify(true));
    GDEX_EXPECT_STR_EQ("\"a\"", stringify("a"));
    GDEX_EXPECT_STR_EQ("(null)", stringify(static_cast<const char *>(nullptr)));
    GDEX_EXPECT_STR_EQ("a", stringify(std::string("a")));
    GDEX_EXPECT_STR_EQ("a", stringify('a'));
    GDEX_EXPECT_STR_EQ("200", stringify(uint8_t{200}));
    GDEX_EXPECT_STR_EQ("0.1", stringify(0.1f));
    GDEX_EXPECT_STR_EQ("0.30000000000000004", stringify(0.1 + 0.2));
    GDEX_EXPECT_STR_EQ("nullptr", stringify(nullptr));
    GDEX_EXPECT_STR_EQ("65", stringify(shop::Colour::Red));
    GDEX_EXPECT_STR_EQ("[1, 2]", stringify(numbers));
    GDEX_EXPECT_STR_EQ("[true]", stringify(std::vector<bool>{true}));
    GDEX_EXPECT_STR_EQ("[(\"a\", [1])]", stringify(std::map<std::string, std::vector<int>>{{"a", {1}}}));
    GDEX_EXPECT_STR_EQ("[3, (no value)]", stringify(std::vector<std::optional<int>>{3, {}}));
}

GDEX_TEST(printing, types_of_the_project) {
    // fails: expected: <2-byte object 01 02>⏎  actual:   <2-byte object 01 03>
    GDEX_EXPECT_EQ((shop::Opaque{1, 2}), shop::Opaque{1, 3});
    // fails: expected: streamed
    GDEX_EXPECT_EQ(shop::Streamed(), shop::Streamed());
    // fails: expected: overloaded
    GDEX_EXPECT_EQ(shop::Overloaded(), shop::Overloaded());
    // fails: expected: [nearby]
    GDEX_EXPECT_EQ(std::vector<shop::OverloadedNearby>(1), std::vector<shop::OverloadedNearby>(1));
}
