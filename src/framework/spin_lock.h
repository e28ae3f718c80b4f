// A lock for what several threads record.
#pragma once

#include <atomic>

namespace gdextest::detail {

/// Guards a few instructions. std::mutex would cost more to compile, and some MinGW builds lack it.
class SpinLock {
public:
    explicit SpinLock(std::atomic_flag &flag) : flag_(flag) {
        while (flag_.test_and_set(std::memory_order_acquire)) {
        }
    }
    SpinLock(const SpinLock &) = delete;
    ~SpinLock() { flag_.clear(std::memory_order_release); }

private:
    std::atomic_flag &flag_;
};

} // namespace gdextest::detail
