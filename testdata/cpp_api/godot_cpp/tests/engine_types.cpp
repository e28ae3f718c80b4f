// tests/cpp_api/corpus.rs explains the comments that state each test's outcome.
#include "gdextest/assert.h"
#include "gdextest/engine.h"
#include "gdextest/parameters.h"

#include "beacon.h"

#include <godot_cpp/templates/hash_map.hpp>
#include <godot_cpp/variant/typed_array.hpp>

using gdextest::stringify;

GDEX_TEST(variants, every_type_prints_its_name) {
    for (int type = Variant::VECTOR2; type < Variant::VARIANT_MAX; ++type) {
        const auto kind = static_cast<Variant::Type>(type);
        const Variant value = UtilityFunctions::type_convert(Variant(), kind);
        if (kind < Variant::STRING_NAME || kind == Variant::NODE_PATH || kind == Variant::RID ||
            kind > Variant::ARRAY) {
            GDEX_EXPECT_STR_STARTS_WITH(stringify(value), Variant::get_type_name(kind) + "(");
        }
    }
}

GDEX_TEST(variants, print_readably) {
    Dictionary inventory;
    inventory["keys"] = Array::make(1, 1.0, String::utf8("é"));
    inventory[StringName("self")] = inventory;
    GDEX_EXPECT_STR_EQ(R"({"keys": [1, 1.0, "é"], &"self": ...})", stringify(inventory));
    inventory.clear();
    HashMap<String, int> map;
    map["a"] = 1;
    GDEX_EXPECT_STR_EQ(R"(["a": 1])", stringify(map));
    GDEX_EXPECT_STR_EQ("null", stringify(Variant()));
    GDEX_EXPECT_STR_EQ("true", stringify(Variant(true)));
    GDEX_EXPECT_STR_EQ("é", stringify(String::utf8("é")));
    GDEX_EXPECT_STR_EQ("&\"name\"", stringify(StringName("name")));
    GDEX_EXPECT_STR_EQ("Color(1, 0, 0, 1)", stringify(Color(1, 0, 0)));
    GDEX_EXPECT_STR_EQ("RID(0)", stringify(RID()));
    GDEX_EXPECT_STR_EQ("PackedInt32Array(1, 2)", stringify(PackedInt32Array({1, 2})));
    GDEX_EXPECT_STR_EQ("[3]", stringify(TypedArray<int>(Array::make(3))));
    GDEX_EXPECT_STR_EQ("[Vector2i(1, 2)]", stringify(std::vector{Vector2i(1, 2)}));
    GDEX_EXPECT_STR_CONTAINS(stringify(Ref<Beacon>(memnew(Beacon))), "<Beacon#");
    GDEX_EXPECT_STR_CONTAINS(stringify(Callable(gdextest::engine_node(ctx), "get_name")), "get_name");
    GDEX_EXPECT_STR_CONTAINS(stringify(Signal(gdextest::engine_node(ctx), "renamed")), "renamed");
}

GDEX_TEST(variants, appear_in_failures) {
    // fails: expected: Vector3(1, 2, 3)⏎  actual:   Vector3(1, 2, 3.5)
    GDEX_EXPECT_EQ(Vector3(1, 2, 3), Vector3(1, 2, 3.5));
    // fails: expected: "1"⏎  actual:   1
    GDEX_EXPECT_EQ(Variant("1"), Variant(1));
    GDEX_EXPECT_STR_EQ(String("a"), std::string("a"));
    GDEX_EXPECT_STR_EQ(StringName("a"), "a");
    GDEX_EXPECT_EQ(String("a"), "a");
    GDEX_EXPECT_NULL(Ref<Beacon>());
}

// cases: a|b
GDEX_TEST_P(variants, make_tables, {String("a"), String("b")}) { GDEX_EXPECT_EQ(1, param.length()); }

// cases: Vector2(0, 0)|0
GDEX_TEST_P(variants, make_tables_from_arrays, Array::make(Vector2(), 0)) { GDEX_EXPECT_FALSE(param.booleanize()); }

GDEX_TEST(chained, registers_the_extension_once) {
    const Ref<RefCounted> beacon = ClassDB::instantiate("Beacon");
    GDEX_EXPECT_NOT_NULL(Object::cast_to<Beacon>(beacon.ptr()));
    GDEX_EXPECT_ERROR(ERR_PRINT("from the extension"), "from the extension");
}

GDEX_TEST(tracking, takes_wrapped_objects) {
    Node *node = memnew(Node);
    ctx.track_object(node);
    memdelete(node);
    const Ref<Beacon> beacon = memnew(Beacon);
    ctx.track_ref(beacon.ptr());
    // reports: leak: tracked Object instance
    ctx.track_object(gdextest::engine_tree(ctx)->get_root());
}

GDEX_TEST(monitor, records_emissions) {
    const Ref<Beacon> owner = memnew(Beacon);
    Beacon *beacon = owner.ptr();
    gdextest::SignalMonitor &monitor = ctx.signals();
    GDEX_EXPECT(monitor.evaluate());
    monitor.add_all(beacon, {"flashed", "script_changed"});
    monitor.add(beacon, "flashed", 2);
    GDEX_EXPECT_FALSE(monitor.evaluate());
    beacon->emit_signal("flashed", 1, "red");
    beacon->emit_signal("flashed", 2, "green");
    GDEX_EXPECT(monitor.evaluate());
    GDEX_EXPECT_EQ(2, monitor.get_emission_count(beacon, "flashed"));
    GDEX_EXPECT_EQ(monitor.get_last_arguments(beacon, "flashed"), std::vector<Variant>{2, "green"});
    GDEX_EXPECT_EQ(Variant("red"), monitor.get_argument(beacon, "flashed", 0, 1));
    GDEX_EXPECT_EQ(Variant(), monitor.get_argument(beacon, "flashed", 0, 2));
    GDEX_EXPECT_FALSE(monitor.was_emitted(beacon, "script_changed"));
    monitor.reset(beacon, "flashed");
    GDEX_EXPECT(monitor.get_emission_history(beacon, "flashed").empty());
    beacon->emit_signal("flashed", 3, "blue");
    GDEX_EXPECT(monitor.was_emitted(beacon, "flashed"));
    monitor.reset_all();
    GDEX_EXPECT_FALSE(monitor.was_emitted(beacon, "flashed"));
    monitor.remove(beacon, "flashed");
    GDEX_EXPECT(beacon->get_signal_connection_list("flashed").is_empty());
    monitor.add(nullptr, "flashed");
    monitor.remove(nullptr, "flashed");
    GDEX_EXPECT_EQ(0, monitor.get_emission_count(nullptr, "flashed"));
}

GDEX_TEST_ASYNC_T(monitor, follows_frames, TAG_INTEGRATION | TAG_SLOW) {
    ctx.signals().add(gdextest::engine_tree(ctx), "process_frame");
    co_await ctx.await_frames(3);
    GDEX_EXPECT(ctx.signals().was_emitted(gdextest::engine_tree(ctx), "process_frame"));
}

GDEX_TEST_ASYNC(awaited_signal, yields_its_arguments) {
    const Ref<Beacon> beacon = memnew(Beacon);
    beacon->call_deferred("emit_signal", "flashed", 7, "red");
    const std::vector<Variant> arguments = co_await ctx.await_signal(beacon.ptr(), "flashed");
    GDEX_EXPECT_EQ(arguments, std::vector<Variant>{7, "red"});
}
