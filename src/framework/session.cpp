#include "session.h"

#include "hosted_tests.h"
#include "labels.h"
#include "text.h"

#include <algorithm>
#include <utility>

namespace gdextest::detail {
namespace {

void add_cases(const TestCase &test, std::vector<ListedTest> &tests) {
    Table table;
    std::string defect = "the table of this parametrised test is empty";
    try {
        table = test.parameters();
    } catch (...) {
        defect = "the table of this parametrised test threw an exception: " + describe_exception();
    }
    if (table.cases.empty()) {
        tests.push_back({test, test.name, {}, defect});
    }
    const std::vector<std::string> labels = labels_of(table);
    for (size_t index = 0; index < labels.size(); ++index) {
        tests.push_back({test, test.name + ("[" + labels[index] + "]"), table.cases[index].value});
    }
}

void do_nothing(TestContext &) {}

} // namespace

const std::vector<ListedTest> &Session::tests() {
    if (tests_.empty()) {
        for (const TestCase &test : TestRegistry::instance().all()) {
            if (test.parameters) {
                add_cases(test, tests_);
            } else {
                tests_.push_back({test, test.name});
            }
        }
        add_hosted_tests(tests_);
        list_hooks();
        for (ListedTest &test : tests_) {
            test.name = test.full_name.c_str();
            test.file = test.file ? test.file : "";
        }
    }
    return tests_;
}

void Session::list_hooks() {
    for (const TestCase &hook : TestRegistry::instance().hooks()) {
        const std::string suite = hook.suite;
        const auto blank = [&](const char *name) {
            return ListedTest{{hook.suite, name, do_nothing, nullptr, 0, hook.file, hook.line}};
        };
        SuiteHooks &hooks = hooks_.try_emplace(suite, SuiteHooks{blank(kBeforeAll), blank(kAfterAll)}).first->second;
        ListedTest &slot = hooks.before_all.is(hook.name) ? hooks.before_all : hooks.after_all;
        if (slot.fn == do_nothing) {
            slot = {hook};
        } else {
            slot.defect = "the suite has a second hook of this kind, at " + std::string(hook.file) + ":" +
                          std::to_string(hook.line);
        }
        // A typo in the suite's name would leave its tests without their hook.
        if (std::none_of(tests_.begin(), tests_.end(), [&](const ListedTest &test) { return suite == test.suite; })) {
            tests_.push_back(
                {hook, "(no tests)", {}, "this hook is for the suite '" + suite + "', which has no tests"});
            hooks_.erase(suite);
        }
    }
}

const SuiteHooks *Session::hooks_of(const std::string &suite) {
    tests();
    const auto found = hooks_.find(suite);
    return found == hooks_.end() ? nullptr : &found->second;
}

bool Session::is_stopped_by_before_all() {
    if (before_all_ && !before_all_->ok()) {
        attempt_->fail("the test did not run, because GDEX_BEFORE_ALL of its suite failed");
        return true;
    }
    if (before_all_ && before_all_->skipped()) {
        attempt_->skip(before_all_->skip_reason());
        return true;
    }
    return false;
}

bool Session::start(const ListedTest &test, std::function<int64_t()> budget_ms, FailureObserver on_failure) {
    attempt_.reset();
    // Otherwise the rounding of earlier tests' time would decide in which frame a timer ends.
    game_seconds_ = 0;
    contexts_.push_back(std::make_unique<TestContext>());
    context().set_engine(host_node_);
    Attempt::Setup setup{test.id(), test.file, test.line, test.value ? test.value() : nullptr};
    setup.clock = [this] { return now(); };
    setup.budget_ms = std::move(budget_ms);
    setup.on_failure = [on_failure, id = test.id()](Failure failure, bool is_late) {
        failure.message += is_late ? "\n  (after the end of " + id + ")" : "";
        on_failure(failure, is_late);
    };
    setup.leaves_cleanup = test.is(kBeforeAll);
    attempt_ = std::make_unique<Attempt>(context(), std::move(setup));
    if (test.is(kBeforeAll)) {
        before_all_ = &context();
    } else if (test.is(kAfterAll) && before_all_) {
        attempt_->inherit_cleanup(*std::exchange(before_all_, nullptr));
    }
    if (!test.defect.empty()) {
        attempt_->fail(test.defect);
        return false;
    }
    if (!test.is_hook() && is_stopped_by_before_all()) {
        return false;
    }
    if (test.async_fn) {
        return attempt_->start(test.async_fn);
    }
    attempt_->run(test.fn);
    if (test.traits.is_benchmark && context().measurements().empty() && context().ok() && !context().skipped()) {
        attempt_->fail("the benchmark measured nothing: pass the code to time to ctx.measure");
    }
    return false;
}

bool Session::poll(bool is_physics) {
    if (has_fixed_clock && !is_physics) {
        game_seconds_ += host_.call("get_process_delta_time").to_double();
    }
    return attempt_->poll(is_physics);
}

void Session::cancel() {
    if (attempt_) {
        attempt_->cancel();
    }
}

Moment Session::now() const {
    const int64_t wall_us = time_.call("get_ticks_usec").to_int();
    return {wall_us, has_fixed_clock ? static_cast<int64_t>(game_seconds_ * 1e6 + 0.5) : wall_us};
}

} // namespace gdextest::detail
