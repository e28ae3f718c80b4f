// Times a piece of code. src/rust/src/measure.rs does the same for Rust.
#include "gdextest/context.h"

#include <chrono>

namespace gdextest {
namespace {

/// Long enough for the clock's own cost and resolution not to matter.
constexpr double kShortestBatchMs = 1;
constexpr int64_t kLargestBatch = int64_t{1} << 30;
constexpr size_t kFewestSamples = 5, kMostSamples = 100;
constexpr double kBudgetMs = 1000;

} // namespace

void detail::escape(const volatile void *) {}

void TestContext::measure_batches(std::string label, const std::function<void(int64_t)> &run_batch) {
    const auto time_ms = [&](int64_t calls) {
        const auto start = std::chrono::steady_clock::now();
        run_batch(calls);
        return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    };
    // The first call fills caches, so it says nothing about the size of a batch.
    run_batch(1);
    int64_t batch = 1;
    while (ok() && time_ms(batch) < kShortestBatchMs && batch < kLargestBatch) {
        batch *= 2;
    }
    Measurement measurement{std::move(label), {}, 0};
    std::vector<double> &samples = measurement.samples_ms;
    double spent_ms = 0;
    while (ok() && samples.size() < kMostSamples && (samples.size() < kFewestSamples || spent_ms < kBudgetMs)) {
        const double batch_ms = time_ms(batch);
        spent_ms += batch_ms;
        samples.push_back(batch_ms / static_cast<double>(batch));
        measurement.calls += batch;
    }
    measurements_.push_back(std::move(measurement));
}

} // namespace gdextest
