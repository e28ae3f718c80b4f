#pragma once

#include <godot_cpp/classes/node.hpp>

// Counts frames down to zero, and then emits `finished`.
class Countdown : public godot::Node {
    GDCLASS(Countdown, godot::Node)

public:
    void start(int frames);
    int get_frames_left() const { return frames_left; }
    void _process(double delta) override;

protected:
    static void _bind_methods();

private:
    int frames_left = 0;
};
