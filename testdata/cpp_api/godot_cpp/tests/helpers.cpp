#include "gdextest/helpers.h"
#include "gdextest/assert.h"
#include "gdextest/registry.h"

#include <godot_cpp/classes/node.hpp>

using namespace godot;

GDEX_TEST_ASYNC(helpers, take_and_give_godot_types) {
    const gdextest::Helpers helpers(ctx);
    const double contrast = helpers.call("wcag_contrast", Color(0, 0, 0), Color(1, 1, 1));
    GDEX_EXPECT_NEAR(contrast, 21, 0.01);
    Node *node = Object::cast_to<Node>(helpers.call("add_child_autofree", memnew(Node)));
    node->call_deferred("set_name", "Hero");
    const bool was_emitted = co_await helpers.await_call("assert_signal", node, StringName("renamed"));
    GDEX_EXPECT(was_emitted);
    // fails: expected Vector2(1, 2), got 65
    helpers.call("assert_eq", KEY_A, Vector2(1, 2));
}
