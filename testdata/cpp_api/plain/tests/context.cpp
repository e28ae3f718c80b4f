#include "gdextest/assert.h"
#include "gdextest/engine_value.h"
#include "gdextest/parameters.h"
#include "gdextest/runner.h"

#include <fstream>

using gdextest::EngineValue;
using gdextest::TestContext;

namespace {

void raise_engine_error() { EngineValue::singleton("Engine").call("get_singleton", "NoSuchSingleton"); }

struct Row {
    const char *name;
    int input, doubled;
};

} // namespace

GDEX_TEST(context, teardowns_run_newest_first) {
    static std::string order;
    ctx.add_teardown([&] { GDEX_EXPECT_STR_EQ("ba", order); });
    ctx.add_teardown([] { order += "a"; });
    // reports: teardown threw an exception
    ctx.add_teardown([] { throw 1; });
    ctx.add_teardown([] { order += "b"; });
}

GDEX_TEST(context, released_objects_are_clean) {
    const EngineValue node = EngineValue::instantiate("Node"), counted = EngineValue::instantiate("RefCounted");
    ctx.track_object(node.to_object());
    ctx.track_ref(counted.to_object());
    ctx.track_object(nullptr);
    ctx.track_ref(nullptr);
    ctx.add_teardown([node] { node.call("free"); });
    GDEX_EXPECT_EQ(1, ctx.tracked_objects().size());
    GDEX_EXPECT_EQ(1, ctx.tracked_refs().at(0).initial_count);
}

GDEX_TEST(context, leaks_fail) {
    const EngineValue host = EngineValue::object(ctx.engine_handle()), counted = EngineValue::instantiate("RefCounted");
    // reports: leak: tracked Object instance
    ctx.track_object(ctx.engine_handle());
    // reports: leak: tracked RefCounted reference count increased from 1 to 2
    ctx.track_ref(counted.to_object());
    host.call("set_meta", "first", counted);
    host.call("set_meta", "second", counted);
}

GDEX_TEST(context, the_host_is_in_the_tree) {
    GDEX_EXPECT(EngineValue::object(ctx.engine_handle()).call("is_inside_tree").to_bool());
    GDEX_EXPECT_THROW(EngineValue::singleton("OS").call("no_such_method"), std::runtime_error);
}

GDEX_TEST(errors, expected) { GDEX_EXPECT_ERROR(raise_engine_error(), "NoSuchSingleton"); }

GDEX_TEST(errors, unexpected) {
    // reports: NoSuchSingleton
    raise_engine_error();
    // fails: expected an engine error that contains "NoSuchSingleton"
    GDEX_EXPECT_ERROR(ctx.ok(), "NoSuchSingleton");
}

GDEX_TEST(errors, other_text) {
    // reports: NoSuchSingleton
    // fails: raise_engine_error() — expected an engine error that contains "other"
    GDEX_EXPECT_ERROR(raise_engine_error(), "other");
}

GDEX_TEST(sub, runs_apart_from_the_test) {
    const auto body = [](TestContext &ctx) {
        ctx.add_teardown([&] { GDEX_EXPECT_NOT_NULL(ctx.engine_handle()); });
        GDEX_ASSERT_TRUE(false);
    };
    GDEX_EXPECT_EQ(3, gdextest::run_sub_and_count_failures(body));
    GDEX_EXPECT_EQ(0, gdextest::run_sub_and_count_failures([](TestContext &) { GDEX_SKIP("inner"); }));
    // fails: ABORT: outer
    GDEX_ABORT_TEST("outer");
}

GDEX_TEST(sub, writes_documents) {
    const std::string path = EngineValue::singleton("OS").call("get_user_data_dir").to_string() + "/sub.json";
    const auto document = [&] { return (std::ostringstream() << std::ifstream(path).rdbuf()).str(); };
    GDEX_EXPECT_EQ(0, gdextest::run_sub_and_write_json([](TestContext &) { GDEX_SKIP("why"); }, path.c_str()));
    GDEX_EXPECT_STR_EQ(R"({"totals":{"pass":0,"fail":0,"skip":1,"crashed":0},"results":[{"suite":"self",)"
                       R"("name":"json_sub","status":"skipped","reason":"why","duration_ms":0,"retries":0,)"
                       "\"failures\":[]}]}\n",
                       document());
    const auto throws = [](TestContext &ctx) -> gdextest::Task {
        co_await ctx.await_timer_ms(1000);
        throw std::runtime_error("late");
    };
    GDEX_EXPECT_EQ(1, gdextest::run_sub_async_write_json(throws, path.c_str()));
    GDEX_EXPECT_STR_CONTAINS(document(), R"("fail":1,"skip":0,"crashed":1)");
    GDEX_EXPECT_STR_CONTAINS(document(), "unexpected exception in async test body: late");
}

GDEX_TEST(registry, selects_like_the_contract) {
    gdextest::TestRegistry registry;
    for (const char *name : {"0", "1", "2", "3", "4", "5"}) {
        registry.add({"s", name, [](TestContext &) {}, nullptr, *name < '2' ? gdextest::TAG_SLOW : 0u, __FILE__, 1});
    }
    const auto names = [&](const gdextest::Filter &filter) {
        std::string text;
        for (const gdextest::TestCase *test : registry.select(filter)) {
            text += test->name;
        }
        return text;
    };
    GDEX_EXPECT_STR_EQ("530412", names({.shuffle = true}));
    GDEX_EXPECT_STR_EQ("502413", names({.shuffle = true, .shuffle_seed = 42}));
    GDEX_EXPECT_STR_EQ("01", names({.include_tags = gdextest::TAG_SLOW}));
    GDEX_EXPECT_STR_EQ("245", names({.patterns = {"s.?", "-3"}, .exclude_tags = gdextest::TAG_SLOW}));
}

// retries: 2
GDEX_TEST_T(flaky, passes_at_last, TAG_FLAKY | gdextest::TAG_SLOW) {
    static int attempts = 0;
    GDEX_EXPECT_EQ(3, ++attempts);
}

// retries: 3
GDEX_TEST_ASYNC_T(flaky, never_passes, TAG_FLAKY) {
    co_await ctx.await_frames(1);
    // fails: again
    GDEX_FAIL("again");
}

// cases: 2|4|4 #2
GDEX_TEST_P(tables, numbers, {2, 4, 4}) { GDEX_EXPECT_EQ(0, param % 2); }

// cases: zero|a, b
GDEX_TEST_ASYNC_P_T(tables, rows, tag("rows"), std::vector<Row>{{"zero", 0, 0}, {"a, b", 2, 4}}) {
    co_await ctx.await_frames(1);
    GDEX_EXPECT_EQ(param.doubled, param.input * 2);
}

// cases: headless
GDEX_TEST_P(tables, use_the_engine, {EngineValue::singleton("DisplayServer").call("get_name").to_string()}) {
    // fails: actual:   headless
    GDEX_EXPECT_EQ("", param);
}

// fails: is empty
GDEX_TEST_P(tables, empty, std::vector<bool>()) {}

// fails: threw an exception: no table
GDEX_TEST_P(tables, throwing, []() -> std::vector<int> { throw std::runtime_error("no table"); }()) {}
