// Stops the engine's ticks while it is paused. Otherwise a clone's first frame would last as long as the pause, and
// every timer that an autoload had started would fire at once.
//
// The engine reads CLOCK_MONOTONIC_RAW, which nothing can sleep on, so shifting it moves no deadline in the kernel.

#include "library.h"

#include <time.h>

static const int64_t SECOND = 1000 * 1000 * 1000;

static int64_t paused_at, lost_ns;

static int64_t real_ticks(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    return now.tv_sec * SECOND + now.tv_nsec;
}

static int shifted_clock_gettime(clockid_t clock, struct timespec *time) {
    if (clock != CLOCK_MONOTONIC_RAW)
        return clock_gettime(clock, time);
    // A thread may be parked between reading the shift and reading the clock.
    int64_t ticks, shift;
    do {
        shift = __atomic_load_n(&lost_ns, __ATOMIC_SEQ_CST);
        ticks = real_ticks() - shift;
    } while (shift != __atomic_load_n(&lost_ns, __ATOMIC_SEQ_CST));
    *time = (struct timespec){ticks / SECOND, ticks % SECOND};
    return 0;
}

bool clock_redirect(void) { return imports_redirect("clock_gettime", shifted_clock_gettime); }

void clock_pause(void) { paused_at = real_ticks() - lost_ns; }

void clock_resume(int64_t skip_ns) { lost_ns = real_ticks() - paused_at - skip_ns; }
