#include "gdextest/engine_value.h"

#include "bindings.h"
#include "c_interface.h"
#include "text.h"

#include <stdexcept>
#include <utility>

namespace gdextest {
namespace c_interface {
namespace {

std::vector<const void *> addresses_of(const std::vector<EngineValue> &values) {
    std::vector<const void *> addresses;
    for (const EngineValue &value : values) {
        addresses.push_back(value.native());
    }
    return addresses;
}

void throw_if_failed(const CallError &error, const char *method) {
    constexpr int kInvalidMethod = 1;
    if (error.error != 0) {
        const char *reason = error.error == kInvalidMethod ? "no such method" : "wrong arguments, or a freed object";
        throw std::runtime_error(std::string("cannot call '") + method + "': " + reason);
    }
}

void call_function(void *function, const void *const *arguments, int64_t count, void *result, CallError *error) {
    error->error = 0;
    try {
        std::vector<EngineValue> values;
        for (int64_t index = 0; index < count; ++index) {
            values.push_back(copy_variant(arguments[index]));
        }
        const EngineValue value = (*static_cast<EngineValue::Function *>(function))(values);
        api().variant_destroy(result);
        api().variant_new_copy(result, value.native());
    } catch (...) {
        const std::string message = "exception in a callable: " + detail::describe_exception();
        api().print_error(message.c_str(), __func__, __FILE__, __LINE__, false);
    }
}

template <typename T>
T to_type(Type type, const EngineValue &value) {
    T result{};
    api().get_variant_to_type_constructor(type)(&result, value.native());
    return result;
}

} // namespace

EngineValue from_type(Type type, const void *value) {
    EngineValue variant;
    api().get_variant_from_type_constructor(type)(variant.native(), value);
    return variant;
}

EngineValue copy_variant(const void *variant) {
    EngineValue copy;
    api().variant_new_copy(copy.native(), variant);
    return copy;
}

EngineValue call_object(void *object, const char *method, const std::vector<EngineValue> &arguments) {
    constexpr int64_t kHashOfCall = 3400424181;
    const void *call = api().classdb_get_method_bind(InternedName("Object"), InternedName("call"), kHashOfCall);
    const EngineValue name = from_type(Name, InternedName(method));
    std::vector<const void *> addresses = addresses_of(arguments);
    addresses.insert(addresses.begin(), name.native());
    EngineValue result;
    CallError error{};
    api().object_method_bind_call(call, object, addresses.data(), static_cast<int64_t>(addresses.size()),
                                  result.native(), &error);
    throw_if_failed(error, method);
    return result;
}

} // namespace c_interface

EngineValue::EngineValue(bool value) : EngineValue(c_interface::from_type(c_interface::Bool, &value)) {}

EngineValue::EngineValue(int64_t value) : EngineValue(c_interface::from_type(c_interface::Int, &value)) {}

EngineValue::EngineValue(double value) : EngineValue(c_interface::from_type(c_interface::Float, &value)) {}

EngineValue::EngineValue(const std::string &text) {
    using namespace c_interface;
    void *string = nullptr;
    api().string_new_with_utf8_chars_and_len2(&string, text.data(), static_cast<int64_t>(text.size()));
    *this = from_type(Text, &string);
    api().variant_get_ptr_destructor(Text)(&string);
}

EngineValue::EngineValue(const EngineValue &other) {
    if (!other.is_nil()) {
        c_interface::api().variant_new_copy(native(), other.native());
    }
}

EngineValue &EngineValue::operator=(EngineValue other) noexcept {
    std::swap(storage_, other.storage_);
    return *this;
}

EngineValue::~EngineValue() {
    if (!is_nil()) {
        c_interface::api().variant_destroy(native());
    }
}

EngineValue EngineValue::singleton(const char *name) {
    using namespace c_interface;
    void *object = api().global_get_singleton(InternedName(name));
    return from_type(Instance, &object);
}

EngineValue EngineValue::instantiate(const char *class_name) {
    return singleton("ClassDB").call("instantiate", class_name);
}

EngineValue EngineValue::object(void *object) {
    void *native_object = bindings::unwrap(object);
    return c_interface::from_type(c_interface::Instance, &native_object);
}

EngineValue EngineValue::callable(Function function) {
    using namespace c_interface;
    CallableInfo info{};
    info.userdata = new Function(std::move(function));
    info.token = api().library;
    info.call = call_function;
    info.free = [](void *userdata) { delete static_cast<Function *>(userdata); };
    uint64_t callable[2] = {};
    api().callable_custom_create2(callable, &info);
    const EngineValue value = from_type(Call, callable);
    api().variant_get_ptr_destructor(Call)(callable);
    return value;
}

EngineValue EngineValue::call_with(const char *method, const std::vector<EngineValue> &arguments) const {
    using namespace c_interface;
    const std::vector<const void *> addresses = addresses_of(arguments);
    EngineValue result;
    CallError error{};
    api().variant_call(native(), InternedName(method), addresses.data(), static_cast<int64_t>(addresses.size()),
                       result.native(), &error);
    throw_if_failed(error, method);
    return result;
}

bool EngineValue::is_nil() const {
    // The first check needs no engine, so a nil value may exist without one.
    return storage_.words[0] == 0 || c_interface::api().variant_get_type(native()) == c_interface::Nil;
}

bool EngineValue::to_bool() const { return c_interface::api().variant_booleanize(native()); }

int64_t EngineValue::to_int() const { return c_interface::to_type<int64_t>(c_interface::Int, *this); }

double EngineValue::to_double() const { return c_interface::to_type<double>(c_interface::Float, *this); }

std::string EngineValue::to_string() const {
    using namespace c_interface;
    void *string = nullptr;
    api().variant_stringify(native(), &string);
    const int64_t size = api().string_to_utf8_chars(&string, nullptr, 0);
    std::string text(static_cast<size_t>(size), '\0');
    api().string_to_utf8_chars(&string, text.data(), size);
    api().variant_get_ptr_destructor(Text)(&string);
    return text;
}

void *EngineValue::to_object() const {
    using c_interface::api;
    return bindings::wrap(api().object_get_instance_from_id(api().variant_get_object_instance_id(native())));
}

std::vector<EngineValue> EngineValue::items() const {
    std::vector<EngineValue> items(static_cast<size_t>(call("size").to_int()));
    int64_t index = 0;
    for (EngineValue &item : items) {
        uint8_t is_valid = 0, is_out_of_bounds = 0;
        c_interface::api().variant_get_indexed(native(), index++, item.native(), &is_valid, &is_out_of_bounds);
    }
    return items;
}

} // namespace gdextest
