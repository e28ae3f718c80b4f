#include "gdextest/assert.h"

#include <algorithm>

namespace gdextest::detail {
namespace {

/// That of Godot's `is_equal_approx`.
double default_tolerance(double expected) {
    constexpr double kEpsilon = 0.00001;
    return std::isfinite(expected) ? kEpsilon * std::max(1.0, std::fabs(expected)) : 0;
}

} // namespace

void Components::add_number(double number) {
    shape += '.';
    numbers.push_back(number);
}

#if GDEXTEST_HAS_GODOT_CPP
void Components::add_variant(const godot::Variant &value) {
    using godot::Variant;
    const auto add_members = [&](std::initializer_list<const char *> names) {
        shape += to_std_string(Variant::get_type_name(value.get_type()));
        for (const char *name : names) {
            bool is_valid = false;
            add_variant(value.get_named(name, is_valid));
        }
    };
    switch (value.get_type()) {
    case Variant::INT:
    case Variant::FLOAT:
        return add_number(value);
    case Variant::VECTOR2:
    case Variant::VECTOR2I:
        return add_members({"x", "y"});
    case Variant::VECTOR3:
    case Variant::VECTOR3I:
    case Variant::BASIS:
        return add_members({"x", "y", "z"});
    case Variant::VECTOR4:
    case Variant::VECTOR4I:
    case Variant::QUATERNION:
    case Variant::PROJECTION:
        return add_members({"x", "y", "z", "w"});
    case Variant::RECT2:
    case Variant::RECT2I:
    case Variant::AABB:
        return add_members({"position", "size"});
    case Variant::TRANSFORM2D:
        return add_members({"x", "y", "origin"});
    case Variant::TRANSFORM3D:
        return add_members({"basis", "origin"});
    case Variant::PLANE:
        return add_members({"normal", "d"});
    case Variant::COLOR:
        return add_members({"r", "g", "b", "a"});
    default:
        break;
    }
    // The packed arrays come after ARRAY. One that holds itself would never end.
    constexpr int kDeepestNesting = 64;
    if (value.get_type() < Variant::ARRAY || depth_ == kDeepestNesting) {
        is_numeric = false;
        return;
    }
    const godot::Array elements = value;
    shape += '[';
    ++depth_;
    for (int64_t index = 0; is_numeric && index < elements.size(); ++index) {
        add_variant(elements[index]);
    }
    --depth_;
    shape += ']';
}
#endif

std::string explain_distance(const Components &left, const Components &right, const double *tolerance) {
    if (!left.is_numeric || !right.is_numeric) {
        return "\n  only numbers, Godot's maths types and arrays of them can be near";
    }
    if (left.shape != right.shape) {
        return "\n  the two differ in type or length";
    }
    for (size_t index = 0; index < left.numbers.size(); ++index) {
        const double a = left.numbers[index], b = right.numbers[index];
        const double allowed = tolerance ? *tolerance : default_tolerance(a);
        // Equal infinities have no distance, but are near.
        const double distance = a == b ? 0 : std::fabs(a - b);
        if (!(distance <= allowed)) {
            const std::string place =
                "\n  component " + std::to_string(index) + " is off by " + stringify(static_cast<float>(distance));
            return "\n  tolerance: " + stringify(allowed) + (left.numbers.size() > 1 ? place : "");
        }
    }
    return {};
}

} // namespace gdextest::detail
