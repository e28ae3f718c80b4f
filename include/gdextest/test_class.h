// Registers a `GDCLASS` that only the tests need. The extension's own classes are registered first, as always.
#pragma once

#include "gdextest/registry.h"

#include <godot_cpp/core/class_db.hpp>

namespace gdextest::detail {

struct TestClass {
    godot::StringName (*parent)();
    void (*add)();
};

/// Keeps the class until the engine knows its parent.
void register_later(TestClass test_class);

template <typename Class>
struct ClassRegistrar {
    static_assert(std::is_same_v<typename Class::self_type, Class>, "the class needs a GDCLASS line of its own");

    ClassRegistrar() {
        // A header that registers the class may be included in several files.
        [[maybe_unused]] static const bool is_added = (register_later({parent, add}), true);
    }

    static godot::StringName parent() { return Class::parent_type::get_class_static(); }

    static void add() {
        if constexpr (std::is_default_constructible_v<Class>) {
            godot::ClassDB::register_class<Class>();
        } else {
            godot::ClassDB::register_abstract_class<Class>();
        }
    }
};

} // namespace gdextest::detail

#define GDEX_REGISTER_CLASS(...)                                                                                       \
    static const ::gdextest::detail::ClassRegistrar<__VA_ARGS__> GDEXTEST_JOIN(gdextest_class_, __COUNTER__)
