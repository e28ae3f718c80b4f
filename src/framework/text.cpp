#include "text.h"

#include "gdextest/context.h"

#include <cstdio>
#include <exception>

namespace gdextest::detail {
namespace {

/// The length of the valid UTF-8 sequence at `text`, or zero.
size_t sequence_length(const unsigned char *text) {
    if (text[0] < 0x80) {
        return 1;
    }
    const size_t length = text[0] >= 0xf0 ? 4 : text[0] >= 0xe0 ? 3 : 2;
    uint32_t code = text[0] & (0xffu >> length);
    for (size_t index = 1; index < length; ++index) {
        if ((text[index] & 0xc0) != 0x80) {
            return 0;
        }
        code = code << 6 | (text[index] & 0x3fu);
    }
    constexpr uint32_t kSmallestCode[] = {0, 0, 0x80, 0x800, 0x10000};
    const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return text[0] >= 0xc0 && code >= kSmallestCode[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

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

std::string json_string(const std::string &text) {
    std::string json = "\"";
    for (size_t index = 0; index < text.size();) {
        const auto *next = reinterpret_cast<const unsigned char *>(text.c_str() + index);
        const size_t length = *next ? sequence_length(next) : 0;
        if (length == 0 || *next < 0x20 || *next == '"' || *next == '\\') {
            char escape[8];
            std::snprintf(escape, sizeof(escape), length ? "\\u%04x" : "\\\\x%02x", *next);
            json += escape;
            ++index;
        } else {
            json.append(text, index, length);
            index += length;
        }
    }
    return json + '"';
}

std::string json_array(const std::vector<std::string> &json_items) {
    std::string json;
    for (const std::string &item : json_items) {
        json += (json.empty() ? "" : ",") + item;
    }
    return "[" + json + "]";
}

JsonObject &JsonObject::json(const char *key, const std::string &json) {
    members_ += (members_.empty() ? "" : ",") + json_string(key) + ":" + json;
    return *this;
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
