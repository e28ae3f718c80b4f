#pragma once

#include <godot_cpp/classes/ref_counted.hpp>

class Inventory : public godot::RefCounted {
    GDCLASS(Inventory, godot::RefCounted)

public:
    static constexpr int CAPACITY = 10;

    /// Returns how many of the items did not fit.
    int add(int amount);
    int get_count() const { return count; }

protected:
    static void _bind_methods();

private:
    int count = 0;
};
