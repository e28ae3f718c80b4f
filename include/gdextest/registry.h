// The test macros, and the registry that they fill during static initialisation.
#pragma once

#include "gdextest/async.h"
#include "gdextest/traits.h"

namespace gdextest {

using TestFn = void (*)(TestContext &);
using AsyncTestFn = Task (*)(TestContext &);

namespace detail {

/// What a value's label was made from, which decides whether it can name the case.
enum class LabelKind {
    /// A number, a text or a `name` member.
    Exact,
    /// The value as a failure would show it, which may hold an address.
    Printed,
    /// An enumerator's number. Its name in the source is better.
    Enumerator,
};

/// One case of a parametrised test.
struct Parameter {
    std::string label;
    LabelKind label_kind;
    /// Owns the value and returns its address.
    std::function<const void *()> value;
};

struct Table {
    std::vector<Parameter> cases;
    /// The expression that made it.
    const char *source = "";
};

/// The names under which a suite's hooks are registered, and reported when they fail.
inline constexpr const char *kBeforeAll = "(before_all)";
inline constexpr const char *kAfterAll = "(after_all)";

using ParametersFn = Table (*)();
using TraitsFn = Traits (*)();

} // namespace detail

struct TestCase {
    const char *suite = nullptr;
    const char *name = nullptr;
    TestFn fn = nullptr;
    AsyncTestFn async_fn = nullptr;
    uint32_t tags = 0;
    const char *file = nullptr;
    int line = 0;
    Traits traits{};
    /// Called once the engine is up, so that the values may be of its types.
    detail::ParametersFn parameters = nullptr;
};

struct Filter {
    std::vector<std::string> patterns{};
    uint32_t include_tags = 0;
    uint32_t exclude_tags = 0;
    int shard_index = 0;
    int shard_count = 1;
    bool shuffle = false;
    unsigned shuffle_seed = 0;
    bool list_only = false;
};

class TestRegistry {
public:
    static TestRegistry &instance();

    void add(TestCase test);
    /// Gives every test of `suite`, in any file, the traits that it does not set itself.
    void add_suite_traits(const char *suite, const Traits &traits);
    const std::vector<TestCase> &all() const { return tests_; }
    /// What GDEX_BEFORE_ALL and GDEX_AFTER_ALL define.
    const std::vector<TestCase> &hooks() const { return hooks_; }
    /// Applies patterns, tags, shard and shuffle, in that order.
    std::vector<const TestCase *> select(const Filter &filter) const;

private:
    struct Suite {
        std::string name;
        Traits traits;
    };

    std::vector<TestCase> tests_;
    std::vector<TestCase> hooks_;
    std::vector<Suite> suites_;
};

struct Registrar {
    Registrar(const TestCase &test);

    // Out of line, so that each test costs the compiler a single call.
    Registrar(const char *suite, const char *name, TestFn fn, const char *file, int line, detail::TraitsFn traits,
              detail::ParametersFn parameters = nullptr);
    Registrar(const char *suite, const char *name, AsyncTestFn fn, const char *file, int line, detail::TraitsFn traits,
              detail::ParametersFn parameters = nullptr);
    Registrar(const char *suite, detail::TraitsFn traits);
};

} // namespace gdextest

#define GDEXTEST_PASTE(a, b) a##b
#define GDEXTEST_JOIN(a, b) GDEXTEST_PASTE(a, b)

// Names are pasted and quoted by the outermost macro, so a suite called `linux` or `assert` is not expanded.
#define GDEXTEST_TEST(Result, body, suite, name, traits)                                                               \
    static Result body(::gdextest::TestContext &);                                                                     \
    static const ::gdextest::Registrar GDEXTEST_JOIN(body, _registrar)(suite, name, &body, __FILE__, __LINE__,         \
                                                                       traits);                                        \
    static Result body([[maybe_unused]] ::gdextest::TestContext &ctx)

#define GDEX_TEST(suite, name) GDEXTEST_TEST(void, gdextest_##suite##_test_##name, #suite, #name, nullptr)
#define GDEX_TEST_T(suite, name, tags)                                                                                 \
    GDEXTEST_TEST(void, gdextest_##suite##_test_##name, #suite, #name, GDEXTEST_TRAITS(tags))
#define GDEX_TEST_ASYNC(suite, name)                                                                                   \
    GDEXTEST_TEST(::gdextest::Task, gdextest_##suite##_test_##name, #suite, #name, nullptr)
#define GDEX_TEST_ASYNC_T(suite, name, tags)                                                                           \
    GDEXTEST_TEST(::gdextest::Task, gdextest_##suite##_test_##name, #suite, #name, GDEXTEST_TRAITS(tags))

/// Runs under `--bench`, and only then. Its body calls `ctx.measure`.
#define GDEX_BENCH(suite, name)                                                                                        \
    GDEXTEST_TEST(void, gdextest_##suite##_test_##name, #suite, #name, &::gdextest::detail::benchmark_traits)

/// Tags and traits for every test of a suite.
#define GDEX_SUITE(suite, tags)                                                                                        \
    static const ::gdextest::Registrar GDEXTEST_JOIN(gdextest_suite_, __LINE__)(#suite, GDEXTEST_TRAITS(tags))
