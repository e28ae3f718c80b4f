#include "gdextest/assert.h"
#include "gdextest/registry.h"
#include "inventory.h"

GDEX_TEST(inventory, returns_what_does_not_fit) {
    godot::Ref<Inventory> inventory;
    inventory.instantiate();
    GDEX_EXPECT_EQ(2, inventory->add(Inventory::CAPACITY + 2));
    GDEX_EXPECT_EQ(Inventory::CAPACITY, inventory->get_count());
}
