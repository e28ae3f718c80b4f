// Calls the engine by name through its C interface, so it needs no bindings.
#pragma once

#include "gdextest/config.h"

#include <functional>
#include <string>
#include <vector>

namespace gdextest {

/// A Variant. It may only exist while the engine runs, so never in a static.
class EngineValue {
public:
    using Function = std::function<EngineValue(const std::vector<EngineValue> &arguments)>;

    EngineValue() = default;
    EngineValue(bool value);
    EngineValue(int value) : EngineValue(int64_t{value}) {}
    EngineValue(int64_t value);
    EngineValue(double value);
    EngineValue(const std::string &text);
    EngineValue(const char *text) : EngineValue(std::string(text)) {}
    /// Other pointers would turn into a bool; see `object`.
    EngineValue(const void *) = delete;
    EngineValue(const EngineValue &other);
    EngineValue &operator=(EngineValue other) noexcept;
    ~EngineValue();

    static EngineValue singleton(const char *name);
    static EngineValue instantiate(const char *class_name);
    /// From a `godot::Object *`, or from the engine's own pointer without godot-cpp.
    static EngineValue object(void *object);
    /// A Callable that takes any number of arguments. An exception from `function` becomes an engine error.
    static EngineValue callable(Function function);

    /// Throws std::runtime_error if the method does not exist or does not take these arguments.
    template <typename... Arguments>
    EngineValue call(const char *method, const Arguments &...arguments) const {
        return call_with(method, {EngineValue(arguments)...});
    }
    EngineValue call_with(const char *method, const std::vector<EngineValue> &arguments) const;

    bool is_nil() const;
    bool to_bool() const;
    int64_t to_int() const;
    double to_double() const;
    std::string to_string() const;
    /// The opposite of `object`; null for a freed object.
    void *to_object() const;
    /// The items of any array.
    std::vector<EngineValue> items() const;

    /// The Variant itself, for the C interface.
    void *native() { return &storage_; }
    const void *native() const { return &storage_; }

private:
    /// Large enough for double-precision engines. All zeros is nil.
    struct Storage {
        uint64_t words[5];
    } storage_{};
};

} // namespace gdextest
