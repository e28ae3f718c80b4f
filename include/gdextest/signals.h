// Records the emissions of signals. Empty without godot-cpp.
#pragma once

#include "gdextest/config.h"

#if GDEXTEST_HAS_GODOT_CPP

#include <godot_cpp/core/object.hpp>
#include <godot_cpp/variant/variant.hpp>

#include <unordered_map>
#include <vector>

// Suites write `String` and `Node` bare.
using namespace godot;

namespace gdextest {

struct SignalData {
    uint64_t target_id = 0;
    godot::String signal_name;
    int expected_count = 0;
    int actual_count = 0;
    std::vector<std::vector<godot::Variant>> emission_history;
};

/// A null or unwatched target is harmless: changes do nothing, and queries return false, zero, empty or nil.
class SignalMonitor : public godot::Object {
    GDCLASS(SignalMonitor, godot::Object)

public:
    ~SignalMonitor();

    /// Watching a signal again resets its count and history.
    void add(godot::Object *target, const godot::String &signal, int expected = 0);
    void add_all(godot::Object *target, const std::vector<godot::String> &signals, int expected = 0);
    void remove(godot::Object *target, const godot::String &signal);
    void remove_all();
    void reset(godot::Object *target, const godot::String &signal);
    void reset_all();

    bool was_emitted(godot::Object *target, const godot::String &signal) const;
    int get_emission_count(godot::Object *target, const godot::String &signal) const;
    std::vector<godot::Variant> get_last_arguments(godot::Object *target, const godot::String &signal) const;
    godot::Variant get_argument(godot::Object *target, const godot::String &signal, size_t emission_index,
                                size_t arg_index) const;
    const std::vector<std::vector<godot::Variant>> &get_emission_history(godot::Object *target,
                                                                         const godot::String &signal) const;
    /// Whether every count equals its expectation.
    bool evaluate() const;

protected:
    static void _bind_methods() {}

private:
    struct Watch;

    Watch *find(godot::Object *target, const godot::String &signal) const;

    std::vector<Watch *> watches_;
};

} // namespace gdextest

#endif
