// Writes JSON.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gdextest::detail {

/// Bytes that the engine's strings cannot hold are shown as `\xNN`.
std::string json_string(const std::string &text);
std::string json_array(const std::vector<std::string> &json_items);

class JsonObject {
public:
    JsonObject &json(const char *key, const std::string &json);
    JsonObject &number(const char *key, int64_t number) { return json(key, std::to_string(number)); }
    JsonObject &text(const char *key, const std::string &text) { return json(key, json_string(text)); }
    JsonObject &text_if_any(const char *key, const std::string &value) {
        return value.empty() ? *this : text(key, value);
    }

    std::string str() const { return "{" + members_ + "}"; }

private:
    std::string members_;
};

} // namespace gdextest::detail
