#include "session.h"

#include "hosted_tests.h"
#include "text.h"

#include <utility>

namespace gdextest::detail {
namespace {

/// A label must survive a command line and a comma-separated filter.
bool is_good_label(const std::string &label) {
    constexpr size_t kLongestLabel = 40;
    for (const char character : label) {
        if (static_cast<unsigned char>(character) < 0x20) {
            return false;
        }
    }
    return !label.empty() && label.size() <= kLongestLabel && label.find_first_of(",*?[]\\#") == std::string::npos;
}

void add_cases(const TestCase &test, std::vector<ListedTest> &tests) {
    std::vector<Parameter> parameters;
    std::string defect = "the table of this parametrised test is empty";
    try {
        parameters = test.parameters();
    } catch (...) {
        defect = "the table of this parametrised test threw an exception: " + describe_exception();
    }
    if (parameters.empty()) {
        tests.push_back({test, test.name, {}, defect});
    }
    std::string used_labels = "\n";
    for (size_t index = 0; index < parameters.size(); ++index) {
        std::string label = parameters[index].label;
        if (!is_good_label(label) || used_labels.find("\n" + label + "\n") != std::string::npos) {
            label = "#" + std::to_string(index);
        }
        used_labels += label + "\n";
        tests.push_back({test, test.name + ("[" + label + "]"), parameters[index].value});
    }
}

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
        for (ListedTest &test : tests_) {
            test.name = test.full_name.c_str();
            test.file = test.file ? test.file : "";
        }
    }
    return tests_;
}

bool Session::start(const ListedTest &test, std::function<int64_t()> budget_ms, FailureObserver on_failure) {
    attempt_.reset();
    contexts_.push_back(std::make_unique<TestContext>());
    context().set_engine(host_node_);
    Attempt::Setup setup{test.id(), test.file, test.line, test.value ? test.value() : nullptr};
    setup.clock = [this] { return now(); };
    setup.budget_ms = std::move(budget_ms);
    setup.on_failure = [on_failure, id = test.id()](Failure failure, bool is_late) {
        failure.message += is_late ? "\n  (after the end of " + id + ")" : "";
        on_failure(failure, is_late);
    };
    attempt_ = std::make_unique<Attempt>(context(), std::move(setup));
    if (!test.defect.empty()) {
        attempt_->fail(test.defect);
    } else if (test.async_fn) {
        return attempt_->start(test.async_fn);
    } else {
        attempt_->run(test.fn);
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
