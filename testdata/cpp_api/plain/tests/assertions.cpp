// tests/cpp_api/corpus.rs explains the comments that state each test's outcome.
#include "gdextest/assert.h"
#include "gdextest/registry.h"

#include <cstdlib>
#include <stdexcept>
#include <thread>

namespace {

struct Unwinds {
    bool &flag;
    ~Unwinds() { flag = true; }
};

int abort_from_a_helper() { GDEX_ABORT_TEST(std::string("from a helper")); }

} // namespace

GDEX_TEST(checks, all_pass) {
    int value = 1, *null = nullptr;
    GDEX_EXPECT(value);
    GDEX_EXPECT_TRUE(true);
    GDEX_EXPECT_FALSE(null);
    GDEX_EXPECT_EQ(1, 1);
    GDEX_EXPECT_NE(1, 2);
    GDEX_EXPECT_LT(1, 2);
    GDEX_EXPECT_LE(2, 2);
    GDEX_EXPECT_GT(2, 1);
    GDEX_EXPECT_GE(2, 2);
    GDEX_EXPECT_NEAR(1, 1.5f, 0.5);
    GDEX_EXPECT_NEAR(HUGE_VAL, HUGE_VAL, 0);
    GDEX_EXPECT_NULL(null);
    GDEX_EXPECT_NOT_NULL(std::function<void()>([] {}));
    GDEX_EXPECT_STR_EQ("a", std::string("a"));
    GDEX_EXPECT_STR_NE(std::string_view("a"), "b");
    GDEX_EXPECT_STR_CONTAINS("abc", "b");
    GDEX_EXPECT_STR_STARTS_WITH("abc", "ab");
    GDEX_EXPECT_STR_ENDS_WITH("abc", "bc");
    GDEX_EXPECT_STR_EMPTY("");
    GDEX_EXPECT_STR_NOT_EMPTY("a");
    GDEX_EXPECT_THROW(throw std::runtime_error("x"), std::exception);
    GDEX_EXPECT_NO_THROW(++value);
    GDEX_EXPECT_ANY_THROW(throw 1);
    GDEX_FAIL_IF(false, (std::abort(), "never evaluated"));
    GDEX_FAIL_UNLESS(true, (std::abort(), "never evaluated"));
    GDEX_ASSERT_TRUE(true);
    GDEX_ASSERT_FALSE(false);
    GDEX_ASSERT_EQ(2, value);
    GDEX_ASSERT_NE(1, value);
    GDEX_ASSERT_NULL(null);
    GDEX_ASSERT_NOT_NULL(std::addressof(value));
    GDEX_EXPECT_EQ(31, ctx.assertion_count() + 0);
}

GDEX_TEST(checks, all_fail_and_carry_on) {
    int one = 1, *null = nullptr, *pointer = &one;
    // fails: one == 2 — condition false
    GDEX_EXPECT(one == 2);
    // fails: null — condition false
    GDEX_EXPECT_TRUE(null);
    // fails: one — condition true
    GDEX_EXPECT_FALSE(one);
    // fails: expected one == 1 + 1⏎  expected: 1⏎  actual:   2
    GDEX_EXPECT_EQ(one, 1 + 1);
    // fails: expected (one) != (1)⏎  lhs: 1⏎  rhs: 1
    GDEX_EXPECT_NE(one, 1);
    // fails: expected (one) < (1)
    GDEX_EXPECT_LT(one, 1);
    // fails: expected (one) <= (0)⏎  lhs: 1⏎  rhs: 0
    GDEX_EXPECT_LE(one, 0);
    // fails: expected (one) > (1)
    GDEX_EXPECT_GT(one, 1);
    // fails: expected (one) >= (2)
    GDEX_EXPECT_GE(one, 2);
    // fails: expected (one) near (1.6)⏎  lhs: 1⏎  rhs: 1.6
    GDEX_EXPECT_NEAR(one, 1.6, 0.5);
    // fails: nan
    GDEX_EXPECT_NEAR(NAN, NAN, 1);
    // fails: pointer — expected null
    GDEX_EXPECT_NULL(pointer);
    // fails: null — expected non-null
    GDEX_EXPECT_NOT_NULL(null);
    // fails: expected "a" == "b"⏎  expected: a⏎  actual:   b
    GDEX_EXPECT_STR_EQ("a", "b");
    // fails: expected ("a") != ("a")
    GDEX_EXPECT_STR_NE("a", "a");
    // fails: expected "abc" to contain "d"
    GDEX_EXPECT_STR_CONTAINS("abc", "d");
    // fails: expected 'abc' to start with 'bc'
    GDEX_EXPECT_STR_STARTS_WITH("abc", "bc");
    // fails: expected 'abc' to end with 'ab'
    GDEX_EXPECT_STR_ENDS_WITH("abc", "ab");
    // fails: "a" — expected empty string, got: "a"
    GDEX_EXPECT_STR_EMPTY("a");
    // fails: "" — expected non-empty string
    GDEX_EXPECT_STR_NOT_EMPTY("");
    // fails: ++one expected to throw int
    GDEX_EXPECT_THROW(++one, int);
    // fails: throw 1.0 threw unexpected exception type instead of int
    GDEX_EXPECT_THROW(throw 1.0, int);
    // fails: threw exception: why
    GDEX_EXPECT_NO_THROW(throw std::runtime_error("why"));
    // fails: unknown exception
    GDEX_EXPECT_NO_THROW(throw 1);
    // fails: ++one expected to throw an exception
    GDEX_EXPECT_ANY_THROW(++one);
    // fails: plain "text" é
    GDEX_FAIL("plain \"text\" é");
    // fails: failed on (one): why
    GDEX_FAIL_IF(one, std::string("why"));
    // fails: failed on !(null): why
    GDEX_FAIL_UNLESS(null, "why");
}

GDEX_TEST(checks, are_single_statements_that_evaluate_once) {
    int calls = 0;
    if (calls == 0)
        GDEX_EXPECT_EQ(++calls, 1);
    else
        GDEX_ASSERT_TRUE(false);
    GDEX_EXPECT_NEAR(++calls, 2, 0);
    GDEX_ASSERT_NE(++calls, 0);
    // fails: expected: 4
    GDEX_EXPECT_EQ(++calls, 0);
    GDEX_EXPECT_EQ(calls, 4);
}

GDEX_TEST(checks, keep_temporaries_alive) {
    GDEX_EXPECT_EQ(std::vector<std::string>(1, std::string(99, 'x'))[0], std::string(99, 'x'));
    GDEX_EXPECT_EQ(std::vector<int>(2, 7), std::vector<int>{7, 7});
}

GDEX_TEST(checks, order_mixed_signs_by_value) {
    GDEX_EXPECT_EQ(std::string("ab").size(), 2);
    GDEX_EXPECT_LT(-1, std::string().size());
    // fails: lhs: -1
    GDEX_EXPECT_GT(-1, 0u);
}

GDEX_TEST(checks, work_on_other_threads) {
    // fails: from a thread
    std::thread([&] { GDEX_FAIL("from a thread"); }).join();
}

GDEX_TEST(checks, survive_bytes_that_are_no_text) {
    // fails: expected: a\xff\x00b⏎  actual:   "a"
    GDEX_EXPECT_EQ(std::string("a\xff\0b", 4), "a");
}

GDEX_TEST(fatal, assert_true) {
    // fails: 1 > 2 — assert condition false
    // fails: ABORT: 1 > 2
    GDEX_ASSERT_TRUE(1 > 2);
    GDEX_FAIL("carried on");
}

GDEX_TEST(fatal, assert_false) {
    // fails: 1 < 2 — assert condition true
    // fails: ABORT: 1 < 2
    GDEX_ASSERT_FALSE(1 < 2);
    GDEX_FAIL("carried on");
}

GDEX_TEST(fatal, assert_eq) {
    // fails: expected 1 == 2
    // fails: ABORT: equality assertion failed
    GDEX_ASSERT_EQ(1, 2);
    GDEX_FAIL("carried on");
}

GDEX_TEST(fatal, assert_ne) {
    // fails: expected (1) != (1)
    // fails: ABORT: inequality assertion failed
    GDEX_ASSERT_NE(1, 1);
    GDEX_FAIL("carried on");
}

GDEX_TEST(fatal, assert_null) {
    // fails: ctx.engine_handle() — expected null
    // fails: ABORT: ctx.engine_handle() was not null
    GDEX_ASSERT_NULL(ctx.engine_handle());
    GDEX_FAIL("carried on");
}

GDEX_TEST(fatal, assert_not_null) {
    // fails: nullptr — expected non-null
    // fails: ABORT: nullptr was null
    GDEX_ASSERT_NOT_NULL(nullptr);
    GDEX_FAIL("carried on");
}

GDEX_TEST(fatal, unwinds_from_any_depth) {
    static bool unwound = false;
    ctx.add_teardown([&] { GDEX_EXPECT(unwound); });
    const Unwinds guard{unwound};
    // reports: ABORT: from a helper
    GDEX_EXPECT_ANY_THROW(abort_from_a_helper());
    GDEX_FAIL("carried on");
}

GDEX_TEST(fatal, cannot_be_swallowed) {
    try {
        // fails: ABORT: caught
        GDEX_ABORT_TEST("caught");
    } catch (...) {
    }
}

// fails: unexpected exception in test body: boom
GDEX_TEST(fatal, exception) { throw std::logic_error("boom"); }

GDEX_TEST(skip, stops_the_body) {
    // skips: no audio
    GDEX_EXPECT_NO_THROW(GDEX_SKIP("no audio"));
    GDEX_FAIL("carried on");
}

GDEX_TEST(skip, hides_no_failure) {
    // fails: before
    GDEX_FAIL("before");
    GDEX_SKIP("too late");
}
