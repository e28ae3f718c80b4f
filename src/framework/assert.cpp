#include "gdextest/assert.h"

#include "error_log.h"
#include "text.h"

namespace gdextest::detail {

bool check_that(TestContext &ctx, const Site &site, bool passed, const char *complaint) {
    if (!ctx.check(passed)) {
        // An em dash, whatever the compiler takes the source's encoding to be.
        ctx.fail(site.file, site.line, std::string(site.left) + " \xe2\x80\x94 " + complaint);
    }
    return passed;
}

bool fail_comparison(TestContext &ctx, const Site &site, const char *op, const std::string &whole_left,
                     const std::string &whole_right) {
    std::string left = whole_left, right = whole_right;
    shorten_pair(left, right);
    const std::string a = site.left, b = site.right;
    if (std::string(op) == "==") {
        const std::string message = "expected " + a + " == " + b + "\n  expected: " + left + "\n  actual:   " + right;
        const auto bare = [&](const std::string &text) {
            const bool is_quoted = site.has_c_string && text.size() >= 2 && text.front() == '"' && text.back() == '"';
            return is_quoted ? text.substr(1, text.size() - 2) : text;
        };
        ctx.fail({site.file, site.line, message, bare(left), bare(right)});
    } else {
        ctx.fail(site.file, site.line,
                 "expected (" + a + ") " + op + " (" + b + ")\n  lhs: " + left + "\n  rhs: " + right);
    }
    return false;
}

void check_text(TestContext &ctx, const Site &site, TextCheck check, const std::string &left,
                const std::string &right) {
    const auto require = [&](bool passed, const char *relation) {
        if (!ctx.check(passed)) {
            ctx.fail(site.file, site.line, "expected '" + left + "' to " + relation + " '" + right + "'");
        }
    };
    switch (check) {
    case TextCheck::Equal:
    case TextCheck::NotEqual:
        if (!ctx.check((left == right) == (check == TextCheck::Equal))) {
            fail_comparison(ctx, site, check == TextCheck::Equal ? "==" : "!=", left, right);
        }
        break;
    case TextCheck::Contains:
        if (!ctx.check(left.find(right) != std::string::npos)) {
            ctx.fail(site.file, site.line,
                     std::string("expected ") + site.left + " to contain " + site.right + "\n  text: " + left +
                         "\n  part: " + right);
        }
        break;
    case TextCheck::StartsWith:
        require(left.starts_with(right), "start with");
        break;
    case TextCheck::EndsWith:
        require(left.ends_with(right), "end with");
        break;
    case TextCheck::Empty:
        check_that(ctx, site, left.empty(), ("expected empty string, got: \"" + left + '"').c_str());
        break;
    case TextCheck::NotEmpty:
        check_that(ctx, site, !left.empty(), "expected non-empty string");
        break;
    }
}

int64_t engine_error_count() { return ErrorLog::current ? ErrorLog::current->count() : 0; }

void check_error_since(TestContext &ctx, const Site &site, int64_t since, const std::string &text) {
    const bool raised = ErrorLog::current && ErrorLog::current->claim(since, text) > 0;
    check_that(ctx, site, raised, ("expected an engine error that contains \"" + text + '"').c_str());
}

std::string describe_caught() {
    try {
        throw;
    } catch (const Stop &) {
        throw;
    } catch (...) {
        return describe_exception();
    }
}

} // namespace gdextest::detail
