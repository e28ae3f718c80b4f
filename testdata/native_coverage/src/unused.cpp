int unused(int value) {
    return value + 1; // hits 0
}
