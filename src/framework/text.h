// Text for messages and JSON.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gdextest::detail {

/// Inside a catch block: `what()`, or a stand-in for it.
std::string describe_exception();

/// Leaves out the middle of a text that is too long for a report.
void shorten(std::string &text);
/// Shortens two printed values so that their first difference remains.
void shorten_pair(std::string &left, std::string &right);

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

/// Prints one line of the runner's own output.
void print_line(const std::string &line);

} // namespace gdextest::detail
