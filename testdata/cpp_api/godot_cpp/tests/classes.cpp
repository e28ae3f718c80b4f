// tests/cpp_api/corpus.rs explains the comments that state each test's outcome.
#include "gdextest/assert.h"
#include "gdextest/test_class.h"

#include "beacon.h"

using gdextest::stringify;

namespace doubles {

class Lamp : public Beacon {
    GDCLASS(Lamp, Beacon)

public:
    virtual int watts() const = 0;

protected:
    static void _bind_methods() { godot::ClassDB::bind_method(godot::D_METHOD("watts"), &Lamp::watts); }
};

class Bulb : public Lamp {
    GDCLASS(Bulb, Lamp)

public:
    int watts() const override { return 40; }

protected:
    static void _bind_methods() {}
};

} // namespace doubles

GDEX_REGISTER_CLASS(doubles::Bulb);
GDEX_REGISTER_CLASS(doubles::Lamp);
GDEX_REGISTER_CLASS(doubles::Lamp);

GDEX_TEST(classes, extend_those_of_the_extension) {
    const Ref<RefCounted> bulb = ClassDB::instantiate("Bulb");
    GDEX_EXPECT_EQ(Variant(40), bulb->call("watts"));
    GDEX_EXPECT(bulb->has_signal("flashed"));
}

/// Each of the numbers in the value's text is moved in turn, so that no component can go unchecked.
GDEX_TEST(maths, every_component_of_every_type_counts) {
    for (int type = Variant::VECTOR2; type <= Variant::COLOR; ++type) {
        const Variant value = UtilityFunctions::type_convert(Variant(), static_cast<Variant::Type>(type));
        const String text = UtilityFunctions::var_to_str(value);
        const PackedStringArray numbers = text.get_slice("(", 1).trim_suffix(")").split(", ");
        for (int64_t index = 0; index < numbers.size(); ++index) {
            PackedStringArray moved = PackedStringArray(numbers).duplicate();
            moved[index] = String::num_int64(numbers[index].to_int() + 2);
            const Variant other = UtilityFunctions::str_to_var(text.get_slice("(", 0) + "(" + String(", ").join(moved) + ")");
            GDEX_EXPECT_NEAR(value, other, 2);
            gdextest::TestContext strict;
            [&](gdextest::TestContext &ctx) { GDEX_EXPECT_NEAR(value, other, 1.9); }(strict);
            GDEX_FAIL_IF(strict.ok(), stringify(other));
        }
    }
}

GDEX_TEST(maths, values_are_near) {
    GDEX_EXPECT_APPROX(Vector2(0, 1), Vector2(1, 0).rotated(1.5707963f));
    GDEX_ASSERT_NEAR(Transform3D(), Transform3D().translated(Vector3(0, 0.005, 0)), 0.01);
    GDEX_EXPECT_APPROX(Variant(2), 2.0);
    GDEX_EXPECT_APPROX(PackedVector2Array({Vector2(1, 2)}), std::vector{Vector2(1, 2)});
    // fails: rhs: Vector2(1, 2.5)⏎  tolerance: 0.1⏎  component 1 is off by 0.5
    GDEX_EXPECT_NEAR(Vector2(1, 2), Vector2(1, 2.5), 0.1);
    // fails: differ in type
    GDEX_EXPECT_APPROX(Vector4(0, 0, 0, 1), Quaternion());
    // fails: only numbers
    GDEX_EXPECT_NEAR(Variant("a"), Variant("b"), 1);
}
