#include "inventory.h"

#include <algorithm>
#include <godot_cpp/core/class_db.hpp>

using namespace godot;

int Inventory::add(int amount) {
    const int taken = std::clamp(amount, 0, CAPACITY - count);
    count += taken;
    if (taken > 0 && count == CAPACITY) {
        emit_signal("filled");
    }
    return std::max(amount - taken, 0);
}

void Inventory::_bind_methods() {
    ClassDB::bind_method(D_METHOD("add", "amount"), &Inventory::add);
    ClassDB::bind_method(D_METHOD("get_count"), &Inventory::get_count);
    BIND_CONSTANT(CAPACITY);
    ADD_SIGNAL(MethodInfo("filled"));
}
