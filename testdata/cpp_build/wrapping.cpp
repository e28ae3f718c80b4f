#include <gdextest/assert.h>
#include <gdextest/registry.h>
#include <godot_cpp/classes/node3d.hpp>
#include <godot_cpp/core/class_db.hpp>

#include <typeinfo>

using namespace godot;

template <class Expected> static bool is_wrapped_as(const char *engine_class) {
    Object *object = ClassDB::instantiate(engine_class);
    const bool matches = typeid(*object) == typeid(Expected);
    memdelete(object);
    return matches;
}

GDEX_TEST(wrapping, uses_the_nearest_included_class) {
    GDEX_EXPECT_TRUE(is_wrapped_as<Node3D>("Node3D"));
    GDEX_EXPECT_TRUE(is_wrapped_as<Node3D>("Marker3D"));
    GDEX_EXPECT_TRUE(is_wrapped_as<Node>("Timer"));
    GDEX_EXPECT_TRUE(is_wrapped_as<Node>("HTTPRequest"));
}
