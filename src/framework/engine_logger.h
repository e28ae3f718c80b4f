// Catches the engine's errors in a stand-alone run. Under the tool, its worker does.
#pragma once

#include "error_log.h"
#include "gdextest/context.h"
#include "gdextest/engine_value.h"

#include <atomic>

namespace gdextest::detail {

class EngineLogger : public ErrorLog {
public:
    /// Errors that match one of the regular expressions fail no test. Throws if one is malformed.
    explicit EngineLogger(const std::vector<std::string> &allowed_errors);
    ~EngineLogger() override;

    int64_t count() override;
    int64_t claim(int64_t since, const std::string &text) override;

    /// Adds a failure that belongs to no running test, to be treated as an error would be.
    void add(const Failure &failure, bool is_expected = false);

    /// Empties the log, and returns the errors that nothing claimed or allowed.
    std::vector<Failure> take_unexpected();

private:
    struct Entry {
        Failure failure;
        bool is_expected;
    };

    static void log_error(void *instance, const void *const *arguments, void *result);

    std::vector<EngineValue> allowed_errors_;
    EngineValue logger_;
    std::atomic_flag is_busy_;
    std::vector<Entry> entries_;
};

} // namespace gdextest::detail
