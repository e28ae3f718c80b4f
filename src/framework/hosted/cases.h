// What a bridge to doctest, GoogleTest or Catch2 hands to the core.
// Bridges are compiled in the project's version of C++, so this needs none of the public headers.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace gdextest {
namespace hosted {

/// What a bridge reports while its framework runs one case.
class Report {
public:
    /// Any thread may call it.
    virtual void fail(const std::string &file, int line, const std::string &message) = 0;

    /// The framework has run the case to its end.
    bool has_ended = false;
    int64_t assertions = 0;
    bool is_skipped = false;
    std::string skip_reason;

protected:
    ~Report() = default;
};

using Main = std::function<int(int, char **)>;

struct Case {
    /// The file's name stands in for an empty one.
    std::string suite;
    std::string name;
    std::string file;
    int line = 0;
    std::vector<std::string> tags;
    /// Why the framework would not run it, if so.
    std::string skip_reason;
    /// Calls `main` so that it runs this case alone, and returns its exit status.
    std::function<int(const Main &main, Report &report)> run;
};

struct Framework {
    const char *name;
    /// Called once the engine is up, so that parameters may be of its types.
    std::vector<Case> (*list)();
    /// For the cases that have no `main` of the project's own.
    Main stock_main;
    /// A process can run only one case.
    bool runs_once;
};

// These two return a value so that they can initialise a static.
bool add_framework(Framework framework);
bool add_own_main(const char *framework, const char *file, Main main);

int call_main(const Main &main, std::vector<std::string> arguments);

} // namespace hosted
} // namespace gdextest
