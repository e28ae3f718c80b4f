// The part of the GDExtension C interface that the framework uses, as of Godot 4.5.
#pragma once

#include "gdextest/engine_value.h"

namespace gdextest::c_interface {

using Function = void (*)();
using GetProcAddress = Function (*)(const char *name);
using Convert = void (*)(void *to, const void *from);
using Destroy = void (*)(void *value);
using VirtualMethod = void (*)(void *instance, const void *const *arguments, void *result);

enum Type : int {
    Nil = 0,
    Bool = 1,
    Int = 2,
    Float = 3,
    Text = 4,
    IntVector2 = 6,
    IntRect2 = 8,
    Name = 21,
    Instance = 24,
    Call = 25
};
enum Level : int { Core, Servers, Scene, Editor };

struct Initialization {
    Level minimum_level;
    void *userdata;
    void (*initialize)(void *userdata, Level level);
    void (*deinitialize)(void *userdata, Level level);
};

struct CallError {
    int error;
    int32_t argument;
    int32_t expected;
};

struct CallableInfo {
    void *userdata;
    void *token;
    uint64_t object_id;
    void (*call)(void *userdata, const void *const *arguments, int64_t count, void *result, CallError *error);
    Function is_valid;
    void (*free)(void *userdata);
    Function hash, equal, less_than, to_string, get_argument_count;
};

struct ClassInfo {
    uint8_t is_virtual, is_abstract, is_exposed, is_runtime;
    const void *icon_path;
    Function set, get, get_property_list, free_property_list, property_can_revert, property_get_revert,
        validate_property;
    void (*notification)(void *instance, int32_t what, uint8_t reversed);
    Function to_string, reference, unreference;
    void *(*create_instance)(void *userdata, uint8_t notify_postinitialize);
    void (*free_instance)(void *userdata, void *instance);
    Function recreate_instance;
    VirtualMethod (*get_virtual)(void *userdata, const void *name, uint32_t hash);
    Function get_virtual_call_data, call_virtual_with_data;
    void *userdata;
};

// clang-format off
#define GDEXTEST_C_INTERFACE(X) \
    X(callable_custom_create2, void, (void *, CallableInfo *)) \
    X(classdb_construct_object2, void *, (const void *)) \
    X(classdb_get_class_tag, void *, (const void *)) \
    X(classdb_get_method_bind, const void *, (const void *, const void *, int64_t)) \
    X(classdb_register_extension_class5, void, (void *, const void *, const void *, const ClassInfo *)) \
    X(classdb_unregister_extension_class, void, (void *, const void *)) \
    X(get_variant_from_type_constructor, Convert, (Type)) \
    X(get_variant_to_type_constructor, Convert, (Type)) \
    X(global_get_singleton, void *, (const void *)) \
    X(object_get_instance_from_id, void *, (uint64_t)) \
    X(object_get_instance_id, uint64_t, (const void *)) \
    X(object_method_bind_call, void, (const void *, void *, const void *const *, int64_t, void *, CallError *)) \
    X(object_set_instance, void, (void *, const void *, void *)) \
    X(print_error, void, (const char *, const char *, const char *, int32_t, uint8_t)) \
    X(string_name_new_with_utf8_chars, void, (void *, const char *)) \
    X(string_new_with_utf8_chars_and_len2, int64_t, (void *, const char *, int64_t)) \
    X(string_to_utf8_chars, int64_t, (const void *, char *, int64_t)) \
    X(variant_booleanize, uint8_t, (const void *)) \
    X(variant_call, void, (const void *, const void *, const void *const *, int64_t, void *, CallError *)) \
    X(variant_destroy, void, (void *)) \
    X(variant_get_indexed, void, (const void *, int64_t, void *, uint8_t *, uint8_t *)) \
    X(variant_get_object_instance_id, uint64_t, (const void *)) \
    X(variant_get_ptr_destructor, Destroy, (Type)) \
    X(variant_get_type, Type, (const void *)) \
    X(variant_new_copy, void, (void *, const void *)) \
    X(variant_stringify, void, (const void *, void *))
// clang-format on

struct Table {
    void *library;
#define GDEXTEST_DECLARE(name, Result, parameters) Result(*name) parameters;
    GDEXTEST_C_INTERFACE(GDEXTEST_DECLARE)
#undef GDEXTEST_DECLARE
};

/// Throws if no engine has loaded the library.
const Table &api();

/// A StringName.
class InternedName {
public:
    explicit InternedName(const char *text) { api().string_name_new_with_utf8_chars(&data_, text); }
    InternedName(const InternedName &) = delete;
    ~InternedName() { api().variant_get_ptr_destructor(Name)(&data_); }

    operator const void *() const { return &data_; }

private:
    void *data_ = nullptr;
};

/// Wraps a value of one of the engine's types.
EngineValue from_type(Type type, const void *value);
EngineValue copy_variant(const void *variant);

/// Calls a method without taking a reference, which would free a RefCounted that nothing has referenced yet.
EngineValue call_object(void *object, const char *method, const std::vector<EngineValue> &arguments = {});

/// Registers a class that has no state of its own: the `instance` of its callbacks is the engine's object.
struct NativeClass {
    const char *name;
    const char *parent;
    decltype(ClassInfo::notification) notification;
    decltype(ClassInfo::get_virtual) get_virtual;

    void add() const;
    void remove() const;
    /// Unlike ClassDB, this also serves a class that was added after the engine started.
    EngineValue instantiate() const;
};

} // namespace gdextest::c_interface
