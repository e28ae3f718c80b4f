#include "text.h"

#include "gdextest/context.h"

#include <cstdio>
#include <exception>

namespace gdextest::detail {
namespace {

constexpr size_t kLongestText = 8 * 1024;

/// The start of the UTF-8 sequence that holds the byte at `index`.
size_t sequence_start(const std::string &text, size_t index) {
    for (int step = 0; step < 3 && index > 0 && (text[index] & 0xc0) == 0x80; ++step) {
        --index;
    }
    return index;
}

} // namespace

void shorten(std::string &text) {
    // A message may hold two shortened values.
    if (text.size() > 3 * kLongestText) {
        const size_t head = sequence_start(text, kLongestText / 2);
        const size_t tail = sequence_start(text, text.size() - kLongestText / 4);
        text = text.substr(0, head) + "[" + std::to_string(tail - head) + " bytes omitted]" + text.substr(tail);
    }
}

void shorten_pair(std::string &left, std::string &right) {
    constexpr size_t kLeadIn = 200;
    if (left.size() <= kLongestText && right.size() <= kLongestText) {
        return;
    }
    size_t common = 0;
    while (common < left.size() && common < right.size() && left[common] == right[common]) {
        ++common;
    }
    const size_t start = sequence_start(left, common > kLeadIn ? common - kLeadIn : 0);
    for (std::string *text : {&left, &right}) {
        const size_t end =
            text->size() - start > kLongestText ? sequence_start(*text, start + kLongestText) : text->size();
        const std::string before = start > 0 ? "[" + std::to_string(start) + " equal bytes omitted]" : "";
        const std::string after =
            end < text->size() ? "[" + std::to_string(text->size() - end) + " bytes omitted]" : "";
        *text = before + text->substr(start, end - start) + after;
    }
}

std::string describe_exception() {
    try {
        throw;
    } catch (const std::exception &exception) {
        return exception.what();
    } catch (const Stop &) {
        return "GDEX_ASSERT, GDEX_ABORT_TEST or GDEX_SKIP";
    } catch (...) {
        return "unknown exception";
    }
}

void print_line(const std::string &line) {
    const std::string marker = "GDX_TEST_OUTPUT: ";
    std::string output = marker;
    for (const char character : line) {
        output += character;
        if (character == '\n') {
            output += marker;
        }
    }
    output += '\n';
    std::fwrite(output.data(), 1, output.size(), stdout);
    std::fflush(stdout);
}

} // namespace gdextest::detail
