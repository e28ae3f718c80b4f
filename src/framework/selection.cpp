#include "selection.h"

#include <string_view>
#include <utility>

namespace gdextest::detail {
namespace {

bool matches_glob(std::string_view pattern, std::string_view text) {
    size_t at = 0, star = std::string_view::npos, resume = 0;
    for (size_t index = 0; index < text.size();) {
        if (at < pattern.size() && pattern[at] == '*') {
            star = at++;
            resume = index;
        } else if (at < pattern.size() && (pattern[at] == '?' || pattern[at] == text[index])) {
            ++at;
            ++index;
        } else if (star != std::string_view::npos) {
            at = star + 1;
            index = ++resume;
        } else {
            return false;
        }
    }
    return pattern.find_first_not_of('*', at) == std::string_view::npos;
}

bool matches_test(std::string_view pattern, const TestCase &test) {
    const std::string suite = test.suite, name = test.name;
    // The name of a parametrised test stands for all its cases.
    const std::string stem = name.substr(0, name.find('['));
    for (const std::string &text : {suite + "." + name, suite, name, suite + "." + stem, stem}) {
        if (matches_glob(pattern, text)) {
            return true;
        }
    }
    return false;
}

bool passes_patterns(const TestCase &test, const std::vector<std::string> &patterns) {
    bool has_positive = false, is_matched = false;
    for (const std::string_view pattern : patterns) {
        if (pattern.starts_with('-')) {
            if (matches_test(pattern.substr(1), test)) {
                return false;
            }
        } else if (!pattern.empty()) {
            has_positive = true;
            is_matched = is_matched || matches_test(pattern, test);
        }
    }
    return is_matched || !has_positive;
}

uint32_t fnv1a(std::string_view text) {
    uint32_t hash = 2166136261u;
    for (const char character : text) {
        hash = (hash ^ static_cast<unsigned char>(character)) * 16777619u;
    }
    return hash;
}

bool is_in_shard(const TestCase &test, const Filter &filter) {
    const uint32_t key = fnv1a(test.suite) ^ (fnv1a(test.name) * 2654435761u);
    return filter.shard_count <= 1 ||
           key % static_cast<uint32_t>(filter.shard_count) == static_cast<uint32_t>(filter.shard_index);
}

} // namespace

std::vector<const TestCase *> select(const std::vector<const TestCase *> &tests, const Filter &filter) {
    std::vector<const TestCase *> selected;
    for (const TestCase *test : tests) {
        const bool has_tags =
            (!filter.include_tags || (test->tags & filter.include_tags)) && !(test->tags & filter.exclude_tags);
        if (passes_patterns(*test, filter.patterns) && has_tags && is_in_shard(*test, filter)) {
            selected.push_back(test);
        }
    }
    uint32_t state = filter.shuffle_seed ? filter.shuffle_seed : 1;
    for (size_t count = selected.size(); filter.shuffle && count >= 2; --count) {
        state = state * 1103515245u + 12345u;
        std::swap(selected[count - 1], selected[(state >> 16) % count]);
    }
    return selected;
}

} // namespace gdextest::detail
