// A connection to one signal.
#pragma once

#include "c_interface.h"

#include <atomic>
#include <memory>

namespace gdextest::detail {

/// Receives a signal of any arity for as long as it lives. The emitter may be freed first.
class Connection {
public:
    using Receiver = std::function<void(const std::vector<EngineValue> &arguments)>;

    Connection(void *native_object, const std::string &signal, Receiver receiver)
        : object_id_(c_interface::api().object_get_instance_id(native_object)), signal_(signal) {
        callable_ = EngineValue::callable([receiver, is_open = is_open_](const std::vector<EngineValue> &arguments) {
            if (*is_open) {
                receiver(arguments);
            }
            return EngineValue();
        });
        constexpr int kOk = 0;
        *is_open_ = c_interface::call_object(native_object, "connect", {signal_, callable_}).to_int() == kOk;
    }
    Connection(const Connection &) = delete;

    ~Connection() {
        if (is_open_->exchange(false) && object() &&
            c_interface::call_object(object(), "is_connected", {signal_, callable_}).to_bool()) {
            c_interface::call_object(object(), "disconnect", {signal_, callable_});
        }
    }

    /// Null once the emitter is freed.
    void *object() const { return c_interface::api().object_get_instance_from_id(object_id_); }

private:
    uint64_t object_id_;
    EngineValue signal_;
    EngineValue callable_;
    /// An emission under way still calls those who disconnect during it.
    std::shared_ptr<std::atomic<bool>> is_open_ = std::make_shared<std::atomic<bool>>(false);
};

} // namespace gdextest::detail
