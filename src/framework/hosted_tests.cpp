#include "hosted_tests.h"

#include "hosted/cases.h"

#include <map>
#include <utility>

namespace gdextest::hosted {
namespace {

struct OwnMain {
    std::string framework;
    std::string file;
    Main function;
};

struct HostedTest {
    Case source;
    Framework framework;
    const OwnMain *own_main;
};

std::vector<Framework> &frameworks() {
    static std::vector<Framework> all;
    return all;
}

std::vector<OwnMain> &own_mains() {
    static std::vector<OwnMain> all;
    return all;
}

/// Without `.` and `..`, which a compiler leaves in the path of a header, as in `./tests/../src/a.h`.
std::string plain_path(const std::string &path) {
    std::vector<std::string> parts;
    for (size_t start = 0, end = 0; end != std::string::npos; start = end + 1) {
        end = path.find_first_of("/\\", start);
        const std::string part = path.substr(start, end - start);
        if (part == ".." && !parts.empty() && parts.back() != "..") {
            parts.pop_back();
        } else if (part != ".") {
            parts.push_back(part);
        }
    }
    std::string plain;
    for (const std::string &part : parts) {
        plain += "/" + part;
    }
    return plain.erase(0, 1);
}

std::string file_stem(const std::string &path) {
    const std::string name = path.substr(path.rfind('/') + 1);
    return name.substr(0, name.rfind('.'));
}

/// The `main` in `file`, or else the one whose path has the longest beginning in common with `file`.
const OwnMain *main_for(const std::string &framework, const std::string &file) {
    const OwnMain *nearest = nullptr;
    size_t longest = 0;
    for (const OwnMain &main : own_mains()) {
        size_t length = 0;
        while (length < file.size() && length < main.file.size() && file[length] == main.file[length]) {
            ++length;
        }
        if (main.framework == framework && (!nearest || length > longest)) {
            nearest = &main;
            longest = length;
        }
    }
    return nearest;
}

class ContextReport final : public Report {
public:
    explicit ContextReport(TestContext &ctx) : ctx_(ctx) {}

    void fail(const std::string &file, int line, const std::string &message) override {
        ctx_.fail({plain_path(file), line, message.substr(0, message.find_last_not_of('\n') + 1)});
    }

private:
    TestContext &ctx_;
};

void run_hosted(TestContext &ctx) {
    const auto &[source, framework, own_main] = *static_cast<const HostedTest *>(ctx.parameter());
    if (!source.skip_reason.empty()) {
        TestContext::skip("", 0, source.skip_reason);
    }
    ContextReport report(ctx);
    const int status = source.run(own_main ? own_main->function : framework.stock_main, report);
    for (int64_t count = 0; count < report.assertions; ++count) {
        ctx.check(true);
    }
    if (!ctx.ok()) {
        return;
    }
    // The framework has the last word, also where its listener heard of no failure.
    const std::string runner = own_main ? "main() in " + own_main->file : framework.name;
    if (status != 0) {
        report.fail(source.file, source.line, runner + " ended with status " + std::to_string(status));
    } else if (report.is_skipped) {
        TestContext::skip("", 0, report.skip_reason);
    } else if (!report.has_ended) {
        report.fail(source.file, source.line, runner + " did not run this case");
    }
}

} // namespace

bool add_framework(Framework framework) {
    frameworks().push_back(std::move(framework));
    return true;
}

bool add_own_main(const char *framework, const char *file, Main main) {
    own_mains().push_back({framework, plain_path(file), std::move(main)});
    return true;
}

int call_main(const Main &main, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), "gdextest-case");
    std::vector<char *> pointers;
    for (std::string &argument : arguments) {
        pointers.push_back(argument.data());
    }
    pointers.push_back(nullptr);
    return main(static_cast<int>(arguments.size()), pointers.data());
}

} // namespace gdextest::hosted

namespace gdextest::detail {

void add_hosted_tests(std::vector<ListedTest> &tests) {
    std::map<std::string, int> times_seen;
    for (const hosted::Framework &framework : std::exchange(hosted::frameworks(), {})) {
        for (hosted::Case &found : framework.list()) {
            found.file = hosted::plain_path(found.file);
            found.suite = found.suite.empty() ? hosted::file_stem(found.file) : found.suite;
            if (const int number = ++times_seen[found.suite + "." + found.name]; number > 1) {
                found.name += " #" + std::to_string(number);
            }
            const hosted::OwnMain *own_main = hosted::main_for(framework.name, found.file);
            const auto kept = std::make_shared<hosted::HostedTest>(hosted::HostedTest{found, framework, own_main});
            TestCase test{kept->source.suite.c_str(), "", hosted::run_hosted};
            test.file = kept->source.file.c_str();
            test.line = found.line;
            test.traits.tags = found.tags;
            // A `main` is written to run once in a process.
            test.traits.isolation = own_main || framework.runs_once ? "test" : "";
            tests.push_back({test, found.name, [kept] { return kept.get(); }, "", found.skip_reason});
        }
    }
}

} // namespace gdextest::detail
