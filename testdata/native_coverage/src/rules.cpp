#include "rules.h"

static volatile int armour;

static struct Lifetime {
    Lifetime() {
        armour = 2; // hits 1
    }
    ~Lifetime() {
        armour = 0; // hits 1
    }
} lifetime;

int damage(int attack) {
    if (attack < 0) { // hits 3
        return -1;    // hits 0
    }
    return twice(attack) - armour; // hits 3
}
