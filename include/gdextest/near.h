// Takes a value apart into numbers, for the assertions that compare approximately.
#pragma once

#include "gdextest/stringify.h"

#include <vector>

namespace gdextest::detail {

struct Components {
    /// Equal for two values whose numbers correspond, such as two lists of three `Vector2`.
    std::string shape;
    std::vector<double> numbers;
    /// False if some part, such as a String in a Variant, is not made of numbers.
    bool is_numeric = true;

    void add_number(double number);
#if GDEXTEST_HAS_GODOT_CPP
    void add_variant(const godot::Variant &value);
#endif

    template <typename T>
    void add(const T &value) {
        // A Variant converts to a number whatever it holds.
        if constexpr (!IsVariant<T> && requires { static_cast<double>(value); }) {
            add_number(static_cast<double>(value));
        } else if constexpr (IsEngineValue<T>) {
            add_engine_value(value);
        } else if constexpr (requires { std::begin(value) != std::end(value); }) {
            shape += '[';
            for (const auto &element : value) {
                add(element);
            }
            shape += ']';
        } else {
            static_assert(sizeof(T) == 0, "only numbers, Godot's maths types and ranges of them can be near");
        }
    }

private:
    [[maybe_unused]] int depth_ = 0;

    template <typename T>
    void add_engine_value([[maybe_unused]] const T &value) {
#if GDEXTEST_HAS_GODOT_CPP
        add_variant(value);
#endif
    }
};

template <typename T>
Components components_of(const T &value) {
    Components components;
    components.add(value);
    return components;
}

/// Empty if every number is within `tolerance` of its counterpart. Null means the tolerance of `is_equal_approx`.
std::string explain_distance(const Components &left, const Components &right, const double *tolerance);

} // namespace gdextest::detail
