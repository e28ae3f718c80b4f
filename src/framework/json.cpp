#include "json.h"

#include <cstdio>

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

} // namespace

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

} // namespace gdextest::detail
