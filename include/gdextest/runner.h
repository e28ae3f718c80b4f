// Starts the run, and runs a body apart from the current test.
#pragma once

#include "gdextest/async.h"
#include "gdextest/host.h"

#define GDEXTEST_API GDEXTEST_HOST_API

namespace gdextest {

/// Whether the engine was started with `--gdextest-run` or `GDX_RUN_TESTS`.
GDEXTEST_API bool is_triggered();

/// Starts a triggered run from a node in the tree. It may return before the tests have run.
GDEXTEST_API void run_all_and_quit(void *tree_node);

/// For a custom entry without godot-cpp, which passes on its first two arguments before it uses anything else.
GDEXTEST_API void connect_engine(void (*(*get_proc_address)(const char *name))(), void *library);

// These use a new context with no engine, so the failures of `body` do not fail the caller. They return their count.
GDEXTEST_API int run_sub_and_count_failures(void (*body)(TestContext &));
GDEXTEST_API int run_sub_and_write_json(void (*body)(TestContext &), const char *path);
GDEXTEST_API int run_sub_async_write_json(std::function<Task(TestContext &)> body, const char *path);

/// Drives an async body by hand, on a simulated clock.
class SubAsyncPump {
public:
    SubAsyncPump() = default;
    SubAsyncPump(const SubAsyncPump &) = delete;
    SubAsyncPump &operator=(const SubAsyncPump &) = delete;
    ~SubAsyncPump();

    /// True if the body is waiting. `ctx` must stay alive until the last step.
    bool start(std::function<Task(TestContext &)> body, TestContext &ctx);
    /// One physics frame and one process frame, `tick_ms` later. True if the body is still waiting.
    bool step(int64_t tick_ms = 16);

private:
    detail::Attempt *attempt_ = nullptr;
    int64_t now_ms_ = 0;
};

} // namespace gdextest
