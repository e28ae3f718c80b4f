#include "gdextest/registry.h"

#include "selection.h"

#include <utility>

namespace gdextest {
namespace {

template <typename T>
Traits with(T Traits::*member, std::type_identity_t<T> value) {
    Traits traits;
    traits.*member = std::move(value);
    return traits;
}

void inherit(TestCase &test, const Traits &suite_traits) {
    test.traits = suite_traits | test.traits;
    test.tags |= suite_traits.built_in_tags;
}

void add_with_traits(TestCase test, detail::TraitsFn traits, detail::ParametersFn parameters) {
    if (traits) {
        test.traits = traits();
        test.tags = test.traits.built_in_tags;
    }
    test.parameters = parameters;
    TestRegistry::instance().add(std::move(test));
}

} // namespace

Traits operator|(Traits left, const Traits &right) {
    left.built_in_tags |= right.built_in_tags;
    left.is_benchmark |= right.is_benchmark;
    left.tags.insert(left.tags.end(), right.tags.begin(), right.tags.end());
    left.timeout_ms = right.timeout_ms > 0 ? right.timeout_ms : left.timeout_ms;
    for (const auto member : {&Traits::isolation, &Traits::clock, &Traits::display, &Traits::serial}) {
        if (!(right.*member).empty()) {
            left.*member = right.*member;
        }
    }
    return left;
}

Traits traits::tag(std::string name) { return with(&Traits::tags, {std::move(name)}); }

Traits traits::timeout_ms(int64_t limit) { return with(&Traits::timeout_ms, limit); }

Traits traits::serial(std::string group) { return with(&Traits::serial, std::move(group)); }

Traits traits::isolate_test() { return with(&Traits::isolation, "test"); }

Traits traits::isolate_suite() { return with(&Traits::isolation, "suite"); }

Traits traits::isolate_none() { return with(&Traits::isolation, "none"); }

Traits traits::fixed_clock() { return with(&Traits::clock, "fixed"); }

Traits traits::real_clock() { return with(&Traits::clock, "real"); }

Traits traits::windowed() { return with(&Traits::display, "windowed"); }

Traits traits::headless() { return with(&Traits::display, "headless"); }

Traits detail::benchmark_traits() { return with(&Traits::is_benchmark, true); }

TestRegistry &TestRegistry::instance() {
    static TestRegistry registry;
    return registry;
}

void TestRegistry::add(TestCase test) {
    if (const std::string name = test.name; name == detail::kBeforeAll || name == detail::kAfterAll) {
        hooks_.push_back(std::move(test));
        return;
    }
    for (const Suite &suite : suites_) {
        if (suite.name == test.suite) {
            inherit(test, suite.traits);
        }
    }
    tests_.push_back(std::move(test));
}

void TestRegistry::add_suite_traits(const char *suite, const Traits &traits) {
    suites_.push_back({suite, traits});
    for (TestCase &test : tests_) {
        if (suites_.back().name == test.suite) {
            inherit(test, traits);
        }
    }
}

std::vector<const TestCase *> TestRegistry::select(const Filter &filter) const {
    std::vector<const TestCase *> tests;
    for (const TestCase &test : tests_) {
        tests.push_back(&test);
    }
    return detail::select(tests, filter);
}

Registrar::Registrar(const TestCase &test) { TestRegistry::instance().add(test); }

Registrar::Registrar(const char *suite, const char *name, TestFn fn, const char *file, int line,
                     detail::TraitsFn traits, detail::ParametersFn parameters) {
    add_with_traits({suite, name, fn, nullptr, TAG_UNIT, file, line}, traits, parameters);
}

Registrar::Registrar(const char *suite, const char *name, AsyncTestFn fn, const char *file, int line,
                     detail::TraitsFn traits, detail::ParametersFn parameters) {
    add_with_traits({suite, name, nullptr, fn, TAG_ASYNC, file, line}, traits, parameters);
}

Registrar::Registrar(const char *suite, detail::TraitsFn traits) {
    TestRegistry::instance().add_suite_traits(suite, traits());
}

} // namespace gdextest
