#include "c_interface.h"

#include "bindings.h"
#include "gdextest/runner.h"

#include <stdexcept>

#if !defined(__cpp_exceptions) && !defined(_CPPUNWIND)
#error "gdextest needs C++ exceptions: compile the test library with -fexceptions or /EHsc"
#endif

namespace gdextest {
namespace c_interface {
namespace {

Table table{};

void *create_instance(void *userdata, uint8_t notify_postinitialize) {
    const auto *native_class = static_cast<const NativeClass *>(userdata);
    void *object = api().classdb_construct_object2(InternedName(native_class->parent));
    api().object_set_instance(object, InternedName(native_class->name), object);
    if (notify_postinitialize) {
        constexpr int kPostinitialize = 0;
        call_object(object, "notification", {kPostinitialize});
    }
    return object;
}

} // namespace

const Table &api() {
    if (!table.library) {
        bindings::connect_engine();
    }
    if (!table.library) {
        throw std::runtime_error("no engine is connected: a custom entry must call gdextest::connect_engine");
    }
    return table;
}

void NativeClass::add() const {
    ClassInfo info{};
    info.is_exposed = true;
    info.notification = notification;
    info.get_virtual = get_virtual;
    info.create_instance = create_instance;
    info.free_instance = [](void *, void *) {};
    info.userdata = const_cast<NativeClass *>(this);
    api().classdb_register_extension_class5(api().library, InternedName(name), InternedName(parent), &info);
}

void NativeClass::remove() const { api().classdb_unregister_extension_class(api().library, InternedName(name)); }

EngineValue NativeClass::instantiate() const {
    void *object = create_instance(const_cast<NativeClass *>(this), true);
    return from_type(Instance, &object);
}

} // namespace c_interface

void connect_engine(c_interface::GetProcAddress get_proc_address, void *library) {
    using c_interface::table;
#define GDEXTEST_LOAD(name, ...) table.name = reinterpret_cast<decltype(table.name)>(get_proc_address(#name));
    GDEXTEST_C_INTERFACE(GDEXTEST_LOAD)
#undef GDEXTEST_LOAD
    table.library = library;
}

} // namespace gdextest
