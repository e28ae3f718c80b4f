#pragma once

int damage(int attack);

template <class Number> Number twice(Number value) {
    return value + value; // hits 4
}
