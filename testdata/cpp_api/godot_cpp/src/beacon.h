#pragma once

#include <godot_cpp/classes/ref_counted.hpp>
#include <godot_cpp/core/class_db.hpp>

class Beacon : public godot::RefCounted {
    GDCLASS(Beacon, godot::RefCounted)

protected:
    static void _bind_methods() {
        using namespace godot;
        ADD_SIGNAL(MethodInfo("flashed", PropertyInfo(Variant::INT, "count"), PropertyInfo(Variant::STRING, "colour")));
    }
};
