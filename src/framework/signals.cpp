#include "gdextest/signals.h"

#if GDEXTEST_HAS_GODOT_CPP

#include "bindings.h"
#include "connection.h"
#include "gdextest/context.h"
#include "gdextest/strings.h"

#include <godot_cpp/core/class_db.hpp>

#include <utility>

namespace gdextest {

struct SignalMonitor::Watch : SignalData {
    Watch(godot::Object *target, const godot::String &signal)
        : SignalData{target->get_instance_id(), signal, 0, 0, {}},
          connection(bindings::unwrap(target), to_std_string(signal),
                     [this](const std::vector<EngineValue> &arguments) {
                         ++actual_count;
                         emission_history.push_back(bindings::to_variants(arguments));
                     }) {}

    void reset() {
        actual_count = 0;
        emission_history.clear();
    }

    detail::Connection connection;
};

SignalMonitor &TestContext::signals() {
    if (!signals_) {
        signals_ = memnew(SignalMonitor);
        add_teardown([this] { godot::memdelete(std::exchange(signals_, nullptr)); });
    }
    return *signals_;
}

SignalMonitor::~SignalMonitor() { remove_all(); }

SignalMonitor::Watch *SignalMonitor::find(godot::Object *target, const godot::String &signal) const {
    const uint64_t id = target ? target->get_instance_id() : 0;
    for (Watch *watch : watches_) {
        if (watch->target_id == id && watch->signal_name == signal) {
            return watch;
        }
    }
    return nullptr;
}

void SignalMonitor::add(godot::Object *target, const godot::String &signal, int expected) {
    if (!target) {
        return;
    }
    Watch *watch = find(target, signal);
    if (!watch) {
        watch = watches_.emplace_back(new Watch(target, signal));
    }
    watch->reset();
    watch->expected_count = expected;
}

void SignalMonitor::add_all(godot::Object *target, const std::vector<godot::String> &signals, int expected) {
    for (const godot::String &signal : signals) {
        add(target, signal, expected);
    }
}

void SignalMonitor::remove(godot::Object *target, const godot::String &signal) {
    Watch *watch = find(target, signal);
    std::erase(watches_, watch);
    delete watch;
}

void SignalMonitor::remove_all() {
    for (Watch *watch : std::exchange(watches_, {})) {
        delete watch;
    }
}

void SignalMonitor::reset(godot::Object *target, const godot::String &signal) {
    if (Watch *watch = find(target, signal)) {
        watch->reset();
    }
}

void SignalMonitor::reset_all() {
    for (Watch *watch : watches_) {
        watch->reset();
    }
}

bool SignalMonitor::was_emitted(godot::Object *target, const godot::String &signal) const {
    return get_emission_count(target, signal) > 0;
}

int SignalMonitor::get_emission_count(godot::Object *target, const godot::String &signal) const {
    const Watch *watch = find(target, signal);
    return watch ? watch->actual_count : 0;
}

std::vector<godot::Variant> SignalMonitor::get_last_arguments(godot::Object *target,
                                                              const godot::String &signal) const {
    const auto &history = get_emission_history(target, signal);
    return history.empty() ? std::vector<godot::Variant>() : history.back();
}

godot::Variant SignalMonitor::get_argument(godot::Object *target, const godot::String &signal, size_t emission_index,
                                           size_t arg_index) const {
    const auto &history = get_emission_history(target, signal);
    const bool exists = emission_index < history.size() && arg_index < history[emission_index].size();
    return exists ? history[emission_index][arg_index] : godot::Variant();
}

const std::vector<std::vector<godot::Variant>> &SignalMonitor::get_emission_history(godot::Object *target,
                                                                                    const godot::String &signal) const {
    static const std::vector<std::vector<godot::Variant>> no_emissions;
    const Watch *watch = find(target, signal);
    return watch ? watch->emission_history : no_emissions;
}

bool SignalMonitor::evaluate() const {
    for (const Watch *watch : watches_) {
        if (watch->actual_count != watch->expected_count) {
            return false;
        }
    }
    return true;
}

} // namespace gdextest

#endif
