#include "labels.h"

#include <cctype>
#include <set>
#include <string_view>

namespace gdextest::detail {
namespace {

constexpr size_t kLongestLabel = 80;

/// The index of the quote that closes the literal which opens at `start`.
size_t end_of_literal(std::string_view source, size_t start) {
    size_t index = start + 1;
    while (index < source.size() && source[index] != source[start]) {
        index += source[index] == '\\' ? 2 : 1;
    }
    return index;
}

std::string without_braces(std::string_view text) {
    while (text.starts_with(' ')) {
        text.remove_prefix(1);
    }
    while (text.ends_with(' ')) {
        text.remove_suffix(1);
    }
    const bool is_braced = text.size() > 2 && text.front() == '{' && text.back() == '}';
    return std::string(is_braced && text[1] != '{' ? text.substr(1, text.size() - 2) : text);
}

/// The elements of `{a, b}` or `Type{a, b}` as they are written. None for any other expression.
std::vector<std::string> written_elements(std::string_view source) {
    const size_t opening = source.find_first_of("{([");
    if (opening == std::string_view::npos || source[opening] != '{' || !source.ends_with('}')) {
        return {};
    }
    std::vector<std::string> elements;
    size_t start = opening + 1;
    int depth = 0;
    for (size_t index = start; index < source.size(); ++index) {
        const char character = source[index];
        // A quote after a digit is a separator, as in 1'000.
        if (character == '"' || (character == '\'' && !std::isdigit(static_cast<unsigned char>(source[index - 1])))) {
            index = end_of_literal(source, index);
        } else if (character == '{' || character == '(' || character == '[') {
            ++depth;
        } else if (depth > 0 && (character == '}' || character == ')' || character == ']')) {
            --depth;
        } else if (depth == 0 && (character == ',' || character == '}')) {
            if (std::string element = without_braces(source.substr(start, index - start)); !element.empty()) {
                elements.push_back(std::move(element));
            }
            start = index + 1;
        }
    }
    return elements;
}

/// False for what holds an address, an object's id or the bytes of a type that cannot be printed.
bool is_stable(const std::string &printed) {
    for (const char *sign : {"0x", "-byte object", "RID("}) {
        if (printed.find(sign) != std::string::npos) {
            return false;
        }
    }
    // As in `<Node#27>`.
    const size_t hash = printed.find('#', printed.find('<'));
    return hash == std::string::npos;
}

/// On one line, and short enough to read.
std::string one_line(const std::string &text) {
    std::string label;
    for (const char character : text) {
        const bool continues_character = (static_cast<unsigned char>(character) & 0xc0) == 0x80;
        if (label.size() >= kLongestLabel && !continues_character) {
            return label + "...";
        }
        if (character == '\n' || character == '\t' || character == '\r') {
            label += character == '\n' ? "\\n" : character == '\t' ? "\\t" : "\\r";
        } else {
            label += static_cast<unsigned char>(character) < 0x20 ? '?' : character;
        }
    }
    return label.empty() ? "\"\"" : label;
}

} // namespace

std::vector<std::string> labels_of(const Table &table) {
    const std::vector<std::string> written = written_elements(table.source);
    std::vector<std::string> labels;
    std::set<std::string> used;
    for (size_t index = 0; index < table.cases.size(); ++index) {
        const Parameter &value = table.cases[index];
        const std::string position = "#" + std::to_string(index);
        std::string label = position;
        if (value.label_kind == LabelKind::Exact ||
            (value.label_kind == LabelKind::Printed && is_stable(value.label))) {
            label = one_line(value.label);
        } else if (written.size() == table.cases.size()) {
            label = one_line(written[index]);
        } else if (value.label_kind == LabelKind::Enumerator) {
            label = value.label;
        }
        while (!used.insert(label).second) {
            label += " " + position;
        }
        labels.push_back(label);
    }
    return labels;
}

} // namespace gdextest::detail
