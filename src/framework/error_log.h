// The engine errors of the running test.
#pragma once

#include <cstdint>
#include <string>

namespace gdextest::detail {

class ErrorLog {
public:
    /// The log of the run; null outside one.
    static inline ErrorLog *current = nullptr;

    virtual ~ErrorLog() = default;

    virtual int64_t count() = 0;
    /// Marks as expected each error from index `since` that contains `text`, and counts them.
    virtual int64_t claim(int64_t since, const std::string &text) = 0;
};

} // namespace gdextest::detail
