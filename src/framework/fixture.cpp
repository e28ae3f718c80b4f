#include "gdextest/fixture.h"

#include "attempt.h"

#include <memory>
#include <stdexcept>

namespace gdextest {
namespace {

TestContext &running_context() {
    if (!detail::Attempt::running()) {
        throw std::logic_error("a fixture can only be made while a test runs");
    }
    return detail::Attempt::running()->context();
}

} // namespace

Fixture::Fixture() : ctx(running_context()) {}

Fixture &FixtureRun::begin(TestContext &ctx, Fixture *(*make)()) {
    // Added first, so that it runs after those that the constructor adds, which may use the members.
    const auto owner = std::make_shared<Fixture *>(nullptr);
    ctx.add_teardown([owner] { delete *owner; });
    ctx.add_teardown([owner] {
        try {
            if (*owner) {
                (*owner)->tear_down();
            }
        } catch (const detail::Stop &) {
            // Recorded where it was thrown.
        }
    });
    *owner = make();
    return **owner;
}

void FixtureRun::run(TestContext &ctx, Fixture *(*make)(), void (*body)(Fixture &)) {
    Fixture &fixture = begin(ctx, make);
    fixture.set_up();
    body(fixture);
}

Task FixtureRun::run_async(TestContext &ctx, Fixture *(*make)(), Task (*body)(Fixture &)) {
    Fixture &fixture = begin(ctx, make);
    detail::Attempt::running()->set_epilogue([&fixture] { return fixture.tear_down_async(); });
    fixture.set_up();
    co_await fixture.set_up_async();
    co_await body(fixture);
}

} // namespace gdextest
