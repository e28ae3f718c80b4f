#include "flags.h"

#include "gdextest/engine_value.h"

#include <algorithm>
#include <charconv>

namespace gdextest::detail {
namespace {

template <typename Number>
bool parse_number(const std::string &text, Number &number) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size();
}

class FlagParser {
public:
    /// What is wrong with the argument; empty if nothing is.
    std::string read(const std::string &argument) {
        const size_t equals = argument.find('=');
        const std::string name = argument.substr(0, equals).substr(std::string("--gdextest-").size());
        const char *missing =
            equals == std::string::npos ? read_switch(name) : read_option(name, argument.substr(equals + 1));
        if (missing == kUnknown) {
            return "unknown option: '" + argument + "'";
        }
        return missing ? "'" + argument + "' needs " + missing : "";
    }

    Flags finish() {
        for (const std::string *path : {&json_, &report_path_}) {
            if (!path->empty()) {
                flags_.json_paths.push_back(*path);
            }
        }
        return flags_;
    }

private:
    static constexpr char kUnknown[] = "";

    // These two return null for a valid flag, `kUnknown` for an unknown one, or else what the flag is missing.
    const char *read_switch(const std::string &name) {
        if (name == "list") {
            flags_.filter.list_only = true;
        } else if (name == "shuffle") {
            return read_option(name, "0");
        } else if (name != "run") {
            return FlagParser().read_option(name, "") == kUnknown ? kUnknown : "a value after '='";
        }
        return nullptr;
    }

    const char *read_option(const std::string &name, const std::string &value) {
        if (name == "filter") {
            for (size_t start = 0, end; start < value.size(); start = end + 1) {
                end = std::min(value.find(',', start), value.size());
                flags_.filter.patterns.push_back(value.substr(start, end - start));
            }
            return nullptr;
        } else if (name == "shard") {
            return read_shard(value) ? nullptr : "k/n with 0 <= k < n";
        } else if (name == "shuffle") {
            int64_t seed = 0;
            flags_.filter.shuffle = parse_number(value, seed);
            flags_.filter.shuffle_seed = static_cast<unsigned>(seed);
            return flags_.filter.shuffle ? nullptr : "an integer";
        } else if (name == "json" || name == "report-path") {
            (name == "json" ? json_ : report_path_) = value;
            return value.empty() ? "a path" : nullptr;
        } else if (name == "allow-errors") {
            flags_.allowed_errors.push_back(value);
            return value.empty() ? "a regular expression" : nullptr;
        } else if (name == "report") {
            flags_.shows_progress = value == "pretty";
            return flags_.shows_progress || value == "quiet" ? nullptr : "quiet or pretty";
        } else if (name == "timeout-ms") {
            return read_budget(value, 1, runtime_config().timeout_ms);
        } else if (name == "isolate-timeout-sec") {
            return read_budget(value, 1, runtime_config().isolate_timeout_sec);
        } else if (name == "flaky-retries") {
            return read_budget(value, 0, runtime_config().flaky_retries);
        }
        return kUnknown;
    }

    bool read_shard(const std::string &value) {
        const size_t slash = value.find('/');
        int &index = flags_.filter.shard_index, &count = flags_.filter.shard_count;
        return slash != std::string::npos && parse_number(value.substr(0, slash), index) &&
               parse_number(value.substr(slash + 1), count) && 0 <= index && index < count;
    }

    static const char *read_budget(const std::string &value, int minimum, int &budget) {
        if (parse_number(value, budget) && budget >= minimum) {
            return nullptr;
        }
        return minimum ? "an integer above 0" : "an integer of 0 or more";
    }

    Flags flags_;
    std::string json_, report_path_;
};

} // namespace

std::vector<std::string> engine_arguments(const char *getter) {
    std::vector<std::string> arguments;
    for (const EngineValue &argument : EngineValue::singleton("OS").call(getter).items()) {
        arguments.push_back(argument.to_string());
    }
    return arguments;
}

Flags read_flags() { return parse_flags(engine_arguments("get_cmdline_user_args")); }

Flags parse_flags(const std::vector<std::string> &arguments) {
    FlagParser parser;
    std::string first_error;
    for (const std::string &argument : arguments) {
        const std::string error = argument.starts_with("--gdextest-") ? parser.read(argument) : "";
        first_error = first_error.empty() ? error : first_error;
    }
    Flags flags = parser.finish();
    flags.error = first_error;
    return flags;
}

} // namespace gdextest::detail
