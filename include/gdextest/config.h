// Built-in tags and time budgets.
#pragma once

#include <cstdint>

#if __has_include(<godot_cpp/godot.hpp>)
#define GDEXTEST_HAS_GODOT_CPP 1
#else
#define GDEXTEST_HAS_GODOT_CPP 0
#endif

namespace gdextest {

enum Tag : uint32_t {
    TAG_UNIT = 1,
    TAG_INTEGRATION = 2,
    TAG_ASYNC = 4,
    TAG_SLOW = 8,
    TAG_FLAKY = 16,
};

inline constexpr int kDefaultTimeoutMs = 30000;
inline constexpr int kDefaultIsolateTimeoutSec = 60;
inline constexpr int kDefaultFlakyRetries = 3;

struct RuntimeConfig {
    /// Limit on one wait.
    int timeout_ms = kDefaultTimeoutMs;
    /// Limit on a whole async test.
    int isolate_timeout_sec = kDefaultIsolateTimeoutSec;
    /// Extra attempts for a failing `TAG_FLAKY` test.
    int flaky_retries = kDefaultFlakyRetries;
};

RuntimeConfig &runtime_config();

} // namespace gdextest
