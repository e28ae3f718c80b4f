#include "engine_logger.h"

#include "c_interface.h"
#include "spin_lock.h"

#include <stdexcept>

namespace gdextest::detail {
namespace {

c_interface::NativeClass logger_class{"GdextestLogger", "Logger", nullptr, nullptr};

} // namespace

EngineLogger::EngineLogger(const std::vector<std::string> &allowed_errors) {
    for (const std::string &pattern : allowed_errors) {
        const EngineValue regex = EngineValue::instantiate("RegEx");
        if (regex.call("compile", pattern, false).to_int() != 0) {
            throw std::runtime_error("'" + pattern + "' is not a regular expression");
        }
        allowed_errors_.push_back(regex);
    }
    logger_class.get_virtual = [](void *, const void *name, uint32_t) -> c_interface::VirtualMethod {
        return c_interface::from_type(c_interface::Name, name).to_string() == "_log_error" ? &log_error : nullptr;
    };
    logger_class.add();
    logger_ = logger_class.instantiate();
    current = this;
    EngineValue::singleton("OS").call("add_logger", logger_);
}

EngineLogger::~EngineLogger() {
    EngineValue::singleton("OS").call("remove_logger", logger_);
    current = nullptr;
    logger_ = {};
    logger_class.remove();
}

void EngineLogger::log_error(void *, const void *const *arguments, void *) {
    enum Argument { File = 1, Line, Code, Rationale, ErrorType = 6 };
    constexpr int64_t kWarning = 1;
    const auto text = [&](Argument index) {
        return c_interface::from_type(c_interface::Text, arguments[index]).to_string();
    };
    const auto number = [&](Argument index) { return *static_cast<const int64_t *>(arguments[index]); };
    const std::string code = text(Code), rationale = text(Rationale);
    const std::string message = rationale.empty() || code.empty() ? rationale + code : rationale + " (" + code + ")";
    if (auto *logger = static_cast<EngineLogger *>(current)) {
        logger->add({text(File), static_cast<int>(number(Line)), message}, number(ErrorType) == kWarning);
    }
}

void EngineLogger::add(const Failure &failure, bool is_expected) {
    const SpinLock lock(is_busy_);
    entries_.push_back({failure, is_expected});
}

int64_t EngineLogger::count() {
    const SpinLock lock(is_busy_);
    return static_cast<int64_t>(entries_.size());
}

int64_t EngineLogger::claim(int64_t since, const std::string &text) {
    const SpinLock lock(is_busy_);
    int64_t claimed = 0;
    for (auto index = static_cast<size_t>(since); index < entries_.size(); ++index) {
        if (entries_[index].failure.message.find(text) != std::string::npos) {
            entries_[index].is_expected = true;
            ++claimed;
        }
    }
    return claimed;
}

std::vector<Failure> EngineLogger::take_unexpected() {
    std::vector<Entry> entries;
    {
        const SpinLock lock(is_busy_);
        entries.swap(entries_);
    }
    std::vector<Failure> failures;
    for (Entry &entry : entries) {
        for (const EngineValue &regex : allowed_errors_) {
            entry.is_expected = entry.is_expected || regex.call("search", entry.failure.message).to_bool();
        }
        if (!entry.is_expected) {
            failures.push_back(entry.failure);
        }
    }
    return failures;
}

} // namespace gdextest::detail
