// The results document and the summary, for runs that the tool does not drive.
#pragma once

#include "gdextest/context.h"
#include "json.h"

namespace gdextest::detail {

struct Result {
    Result(std::string suite, std::string name, const TestContext &ctx);

    bool is_red() const { return !failures.empty(); }

    std::string suite, name;
    std::vector<Failure> failures;
    bool is_skipped;
    std::string reason;
    int64_t duration_ms = 0;
    int retries = 0;
};

JsonObject failure_json(const Failure &failure);
JsonObject results_json(const std::vector<Result> &results);
void print_summary(const std::vector<Result> &results);

/// False if the file could not be written.
bool write_file(const std::string &utf8_path, const std::string &text);

} // namespace gdextest::detail
