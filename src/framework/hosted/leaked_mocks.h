// gMock verifies a mock when it is deleted, and looks for those that never were only as the process ends. It prints
// them and exits with 1, but the status of an engine's shutdown is ignored. An abort is not.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <sstream>

namespace gdextest {
namespace hosted {

class LeakedMockWatch : public std::stringbuf {
public:
    ~LeakedMockWatch() override {
        if (usual_output_) {
            std::cout.flush().rdbuf(usual_output_);
        }
    }

    void start() { usual_output_ = std::cout.rdbuf(this); }

private:
    int sync() override {
        const std::string text = str();
        str("");
        std::fputs(text.c_str(), stdout);
        std::fflush(stdout);
        if (text.find("leaked mock object") != std::string::npos) {
            std::abort();
        }
        return 0;
    }

    std::streambuf *usual_output_ = nullptr;
};

// Made before gMock's list of mocks, so that it is destroyed after it. With MSVC and on macOS no priority orders the
// objects of two files. There it comes first because the tool links this file ahead of gMock.
#ifdef __GNUC__
__attribute__((init_priority(102)))
#endif
static LeakedMockWatch leaked_mock_watch;

inline void watch_for_leaked_mocks() {
    std::atexit([] { leaked_mock_watch.start(); });
}

} // namespace hosted
} // namespace gdextest
