// Fixtures: a class whose members a test's body sees, made anew for each test. And hooks around a whole suite.
#pragma once

#include "gdextest/parameters.h"

namespace gdextest {

/// The order is: constructor, `set_up`, `set_up_async`, the body, `tear_down_async`, the teardowns that were added to
/// `ctx`, `tear_down`, destructor. The steps after the body run however it ends, also if a set-up has failed.
class Fixture {
public:
    Fixture();
    Fixture(const Fixture &) = delete;
    Fixture &operator=(const Fixture &) = delete;
    virtual ~Fixture() = default;

protected:
    virtual void set_up() {}
    virtual void tear_down() {}
    /// These two may `co_await`. Overriding either makes every test of the fixture async.
    virtual Task set_up_async() { return {}; }
    virtual Task tear_down_async() { return {}; }

    /// The test's context, so every member function can assert.
    TestContext &ctx;

private:
    friend struct FixtureRun;
};

/// What the macros call. `make` creates the test's object, and `body` runs its body.
struct FixtureRun {
    static void run(TestContext &ctx, Fixture *(*make)(), void (*body)(Fixture &));
    static Task run_async(TestContext &ctx, Fixture *(*make)(), Task (*body)(Fixture &));

private:
    static Fixture &begin(TestContext &ctx, Fixture *(*make)());
};

namespace detail {

template <typename Test>
constexpr auto fixture_test_function() {
    constexpr auto make = +[]() -> Fixture * { return new Test; };
    constexpr bool is_body_async = std::is_same_v<typename Test::GdextestResult, Task>;
    if constexpr (is_body_async || Test::gdextest_has_async_hooks()) {
        return +[](TestContext &ctx) {
            return FixtureRun::run_async(ctx, make, [](Fixture &fixture) -> Task {
                if constexpr (is_body_async) {
                    return static_cast<Test &>(fixture).gdextest_run();
                } else {
                    static_cast<Test &>(fixture).gdextest_run();
                    return {};
                }
            });
        };
    } else {
        return +[](TestContext &ctx) {
            FixtureRun::run(ctx, make, [](Fixture &fixture) { static_cast<Test &>(fixture).gdextest_run(); });
        };
    }
}

/// The parameter of a test that has no table.
struct NoParameter {};

template <typename Parameter>
const Parameter &parameter_in(const TestContext &ctx) {
    if constexpr (std::is_same_v<Parameter, NoParameter>) {
        static constexpr NoParameter none;
        return none;
    } else {
        return *static_cast<const Parameter *>(ctx.parameter());
    }
}

template <typename Base>
class FixtureTest : public Base {
    static_assert(std::is_base_of_v<Fixture, Base>, "a fixture must derive from gdextest::Fixture");

public:
    static constexpr bool gdextest_has_async_hooks() {
        static_assert(
            !requires { &FixtureTest::SetUp; } && !requires { &FixtureTest::TearDown; },
            "SetUp and TearDown would never run: call them set_up and tear_down");
        return !inherits_set_up() || !inherits_tear_down();
    }

private:
    // A private override cannot be named here, and so does not count as inherited either.
    static constexpr bool inherits_set_up() {
        return requires { requires std::is_same_v<decltype(&FixtureTest::set_up_async), Task (Fixture::*)()>; };
    }
    static constexpr bool inherits_tear_down() {
        return requires { requires std::is_same_v<decltype(&FixtureTest::tear_down_async), Task (Fixture::*)()>; };
    }
};

} // namespace detail
} // namespace gdextest

#define GDEXTEST_TEST_F(Result, Base, body, suite, name, traits, Parameter, parameters)                                \
    namespace {                                                                                                        \
    struct GDEXTEST_JOIN(body, _fixture) final : ::gdextest::detail::FixtureTest<Base> {                               \
        using GdextestResult = Result;                                                                                 \
        Result gdextest_run() { return body(::gdextest::detail::parameter_in<Parameter>(ctx)); }                       \
        Result body(const Parameter &);                                                                                \
    };                                                                                                                 \
    }                                                                                                                  \
    static const ::gdextest::Registrar GDEXTEST_JOIN(body, _registrar)(                                                \
        suite, name, ::gdextest::detail::fixture_test_function<GDEXTEST_JOIN(body, _fixture)>(), __FILE__, __LINE__,   \
        traits, parameters);                                                                                           \
    Result GDEXTEST_JOIN(body, _fixture)::body([[maybe_unused]] const Parameter &param)

// The fixture's name is the suite's.
#define GDEX_TEST_F(Fixture, name)                                                                                     \
    GDEXTEST_TEST_F(void, Fixture, gdextest_##Fixture##_test_##name, #Fixture, #name, nullptr,                         \
                    ::gdextest::detail::NoParameter, nullptr)
#define GDEX_TEST_F_T(Fixture, name, tags)                                                                             \
    GDEXTEST_TEST_F(void, Fixture, gdextest_##Fixture##_test_##name, #Fixture, #name, GDEXTEST_TRAITS(tags),           \
                    ::gdextest::detail::NoParameter, nullptr)
#define GDEX_TEST_ASYNC_F(Fixture, name)                                                                               \
    GDEXTEST_TEST_F(::gdextest::Task, Fixture, gdextest_##Fixture##_test_##name, #Fixture, #name, nullptr,             \
                    ::gdextest::detail::NoParameter, nullptr)
#define GDEX_TEST_ASYNC_F_T(Fixture, name, tags)                                                                       \
    GDEXTEST_TEST_F(::gdextest::Task, Fixture, gdextest_##Fixture##_test_##name, #Fixture, #name,                      \
                    GDEXTEST_TRAITS(tags), ::gdextest::detail::NoParameter, nullptr)

#define GDEXTEST_TEST_F_P(Result, Base, body, values, suite, name, source, ...)                                        \
    GDEXTEST_TABLE(values, source, __VA_ARGS__)                                                                        \
    GDEXTEST_TEST_F(Result, Base, body, suite, name, nullptr, ::gdextest::detail::ParameterOf<&values>,                \
                    &GDEXTEST_JOIN(values, _cases))
#define GDEX_TEST_F_P(Fixture, name, ...)                                                                              \
    GDEXTEST_TEST_F_P(void, Fixture, gdextest_##Fixture##_test_##name, gdextest_##Fixture##_table_##name, #Fixture,    \
                      #name, #__VA_ARGS__, __VA_ARGS__)
#define GDEX_TEST_ASYNC_F_P(Fixture, name, ...)                                                                        \
    GDEXTEST_TEST_F_P(::gdextest::Task, Fixture, gdextest_##Fixture##_test_##name, gdextest_##Fixture##_table_##name,  \
                      #Fixture, #name, #__VA_ARGS__, __VA_ARGS__)

// These run once in each engine that runs tests of the suite. What the first adds to `ctx` is cleaned up after the
// last.
#define GDEX_BEFORE_ALL(suite)                                                                                         \
    GDEXTEST_TEST(void, gdextest_##suite##_before_all, #suite, ::gdextest::detail::kBeforeAll, nullptr)
#define GDEX_AFTER_ALL(suite)                                                                                          \
    GDEXTEST_TEST(void, gdextest_##suite##_after_all, #suite, ::gdextest::detail::kAfterAll, nullptr)
#define GDEX_BEFORE_ALL_ASYNC(suite)                                                                                   \
    GDEXTEST_TEST(::gdextest::Task, gdextest_##suite##_before_all, #suite, ::gdextest::detail::kBeforeAll, nullptr)
#define GDEX_AFTER_ALL_ASYNC(suite)                                                                                    \
    GDEXTEST_TEST(::gdextest::Task, gdextest_##suite##_after_all, #suite, ::gdextest::detail::kAfterAll, nullptr)
