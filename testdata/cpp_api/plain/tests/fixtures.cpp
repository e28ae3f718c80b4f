// tests/cpp_api/corpus.rs explains the comments that state each test's outcome.
#include "gdextest/assert.h"
#include "gdextest/fixture.h"

#include <stdexcept>
#include <tuple>

namespace {

/// Fails with the steps that were taken, so that the corpus can state their order.
struct Journal : gdextest::Fixture {
    Journal() { steps = "made"; }
    ~Journal() override { GDEX_FAIL(steps + " gone."); }

    void set_up() override { steps += " up"; }
    void tear_down() override { steps += " down"; }

    std::string steps;
};

class Patient : public Journal {
    gdextest::Task set_up_async() override {
        co_await ctx.await_frames(1);
        steps += " waited";
    }
    gdextest::Task tear_down_async() override {
        co_await ctx.await_frames(1);
        steps += " lingered";
    }
};

struct Broken : Journal {
    void set_up() override { throw std::runtime_error("no disk"); }
};

struct Counter : gdextest::Fixture {
    void tear_down() override { GDEX_ASSERT_TRUE(count < 9); }

    int count = 0;
};

} // namespace

// reports: made up body added down gone.
GDEX_TEST_F(Journal, runs_in_order) {
    ctx.add_teardown([this] { steps += " added"; });
    steps += " body";
}

// reports: made up body down gone.
GDEX_TEST_ASYNC_F_T(Journal, may_wait, tag("mine")) {
    co_await ctx.await_frames(1);
    steps += " body";
}

// reports: made up waited body lingered down gone.
GDEX_TEST_F(Patient, waits_around_a_plain_body) { steps += " body"; }

// reports: did not resolve within 1 ms
// reports: made up waited lingered down gone.
GDEX_TEST_ASYNC_F(Patient, tears_down_after_a_timeout) {
    co_await ctx.await_until([] { return false; }, 1);
    steps += " body";
}

// reports: no disk
// reports: made down gone.
GDEX_TEST_F_T(Broken, tears_down_without_running, TAG_SLOW) { steps += " body"; }

// cases: 1|2
GDEX_TEST_F_P(Counter, is_new_for_each_case, {1, 2}) {
    count += param;
    GDEX_EXPECT_EQ(param, count);
}

// cases: 3
GDEX_TEST_ASYNC_F_P(Counter, has_async_cases, {3}) {
    co_await ctx.await_frames(1);
    GDEX_EXPECT_EQ(3, param);
}

// reports: assert condition false
// reports: ABORT: count < 9
GDEX_TEST_F(Counter, may_abort_its_tear_down) { count = 9; }

static int openings = 0;

GDEX_BEFORE_ALL_ASYNC(hooked) {
    co_await ctx.await_frames(2);
    ++openings;
    ctx.add_teardown([] { --openings; });
}

GDEX_AFTER_ALL(hooked) { GDEX_EXPECT_EQ(1, openings); }

GDEX_TEST(hooked, sees_the_hook) { GDEX_EXPECT_EQ(1, openings); }

GDEX_TEST(hooked, sees_it_once) { GDEX_EXPECT_EQ(1, openings); }

GDEX_BEFORE_ALL(unwanted) { GDEX_SKIP("no server"); }

// skips: no server
GDEX_TEST(unwanted, never_runs) { GDEX_FAIL("ran"); }

enum class Mode { Fast, Slow };

// cases: Mode::Fast|Mode::Slow
GDEX_TEST_P(labels, name_enumerators, {Mode::Fast, Mode::Slow}) { GDEX_EXPECT(param <= Mode::Slow); }

struct Nameless {
    int number;
    const char *text;
};

// cases: 1'000, "a,}"|2, ","
GDEX_TEST_P(labels, show_rows_as_written, std::vector<Nameless>{{1'000, "a,}"}, {2, ","}}) { GDEX_EXPECT(param.text); }

static std::vector<std::tuple<int, std::string>> pairs() { return {{1, "one"}}; }

// cases: (1, "one")
GDEX_TEST_P(labels, print_computed_values, pairs()) { GDEX_EXPECT_EQ(1, get<0>(param)); }

// cases: #0
GDEX_TEST_P(labels, hold_no_address, std::vector<int *>(1, &openings)) { GDEX_EXPECT(param); }

// cases: [tag] x*|""|a\nb|aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaé...
GDEX_TEST_P(labels, keep_any_text, std::vector<std::string>{"[tag] x*", "", "a\nb", std::string(79, 'a') + "éé"}) {
    GDEX_EXPECT(param.size() < 99);
}

GDEX_TEST(near, takes_ranges) {
    GDEX_EXPECT_NEAR(std::vector<float>(2, 1), std::vector<double>(2, 1.05), 0.1);
    GDEX_ASSERT_APPROX(1e6, 1e6 + 1);
    // fails: differ in type or length
    GDEX_EXPECT_APPROX(std::vector<float>(2), std::vector<float>(3));
    // fails: rhs: 1.001
    GDEX_EXPECT_APPROX(1, 1.001);
    // fails: rhs: 1
    GDEX_EXPECT_APPROX(HUGE_VAL, 1);
}
