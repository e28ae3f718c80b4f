#include "countdown.h"

#include <godot_cpp/core/class_db.hpp>

using namespace godot;

void Countdown::start(int frames) {
    ERR_FAIL_COND_MSG(frames <= 0, "A countdown needs at least one frame.");
    frames_left = frames;
}

void Countdown::_process(double) {
    if (frames_left > 0 && --frames_left == 0) {
        emit_signal("finished");
    }
}

void Countdown::_bind_methods() {
    ClassDB::bind_method(D_METHOD("start", "frames"), &Countdown::start);
    ClassDB::bind_method(D_METHOD("get_frames_left"), &Countdown::get_frames_left);
    ADD_SIGNAL(MethodInfo("finished"));
}
