// Callbacks around the tests of one engine.
#pragma once

#if defined(_WIN32)
#define GDEXTEST_HOST_API
#else
#define GDEXTEST_HOST_API __attribute__((visibility("default")))
#endif

namespace gdextest {

struct HostConfig {
    /// Runs before the first test.
    void (*bootstrap)() = nullptr;
    /// Runs after the last test.
    void (*shutdown)() = nullptr;
};

/// Replaces both callbacks. Call it before the host node exists, for example from an adapter's `on_initialize`.
GDEXTEST_HOST_API void configure_host(const HostConfig &config);
GDEXTEST_HOST_API void bootstrap_host();
GDEXTEST_HOST_API void shutdown_host();

} // namespace gdextest
