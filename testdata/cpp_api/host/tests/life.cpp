#include "../src/events.h"
#include "gdextest/adapter.h"
#include "gdextest/assert.h"
#include "gdextest/engine_value.h"
#include "gdextest/host.h"
#include "gdextest/registry.h"

#include <cstdlib>
#include <thread>

using gdextest::EngineValue;

namespace {

/// Fails where the variable FAULT says.
void step(const std::string &event) {
    record_event(event.c_str(), -1);
    if (const char *fault = std::getenv("FAULT"); fault && event == fault) {
        throw std::runtime_error("fault in " + event);
    }
}

struct Static {
    ~Static() { step("static destructor"); }

    /// Ends the process if it is destroyed before the adapter has joined it.
    std::thread thread;
} statics;

struct First : gdextest::ExtensionAdapter {
    void on_initialize(godot::ModuleInitializationLevel level) override {
        record_event("first up", level);
        gdextest::configure_host({[] { step("bootstrap"); }, [] { step("shutdown"); }});
    }
    void on_uninitialize(godot::ModuleInitializationLevel level) override {
        record_event("first down", level);
        if (statics.thread.joinable()) {
            statics.thread.join();
        }
    }
    void on_ready(godot::Node *node) override {
        step(EngineValue::object(node).call("is_inside_tree").to_bool() ? "ready" : "outside the tree");
    }
};

struct Second : gdextest::ExtensionAdapter {
    void on_initialize(godot::ModuleInitializationLevel level) override { record_event("second up", level); }
    void on_uninitialize(godot::ModuleInitializationLevel level) override { record_event("second down", level); }
};

} // namespace

GDEX_REGISTER_ADAPTER(First)
GDEX_REGISTER_ADAPTER(Second);

GDEX_TEST(life, runs) {
    step("test");
    statics.thread = std::thread([] {});
    GDEX_EXPECT(ctx.engine_handle());
}

GDEX_TEST(other, runs) { GDEX_EXPECT(ctx.engine_handle()); }

GDEX_SUITE(traits, tag("shared") | TAG_SLOW | isolate_test());

static int runs = 0;

GDEX_TEST(traits, first) { GDEX_EXPECT_EQ(1, ++runs); }

GDEX_TEST_T(traits, second, TAG_INTEGRATION | tag("own") | serial("disk")) { GDEX_EXPECT_EQ(1, ++runs); }

GDEX_TEST_ASYNC_T(timing, fixed, TAG_ASYNC | fixed_clock()) {
    const auto frames = [] { return EngineValue::singleton("Engine").call("get_process_frames").to_int(); };
    const int64_t before = frames();
    co_await ctx.await_timer_ms(120000);
    GDEX_EXPECT_NEAR(120 * 60, frames() - before, 1);
}

GDEX_TEST(timing, budgets) {
    GDEX_EXPECT_EQ(1234, gdextest::runtime_config().timeout_ms);
    GDEX_EXPECT_EQ(1, gdextest::runtime_config().flaky_retries);
}
