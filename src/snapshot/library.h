// The library that the worker loads into an engine to record its crashes and, on Linux, to clone it.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

// entry.c

// Ends the process in good order, without the rest of the engine's teardown.
_Noreturn void end_engine(void);

// crash.c

// From now on a fatal signal or exit() leaves a stack in the channel directory. A clone calls this again.
void crash_watch(void);
// Puts the handler for exit() ahead of the destructors of the statics that exist by now.
void crash_watch_exit(void);
// The engine is shutting down, so the exit() that follows is expected.
void crash_expect_exit(void);

#ifdef CAN_CLONE

// server.c

void server_listen(void);
// True in each clone; false in the original, once it may carry on.
bool server_run(void);

// clone.c

void clone_prepare(void);
// Turns a new child of the paused engine into a running engine, as `request` describes.
void clone_start(int connection, char *request, size_t size);
void clone_end(void);

// held_files.c

bool held_files_restore(char *step);

// listeners.c

// Call before the pause.
void listeners_prepare(void);
// In a clone, replaces the listening socket `file`. Allocates nothing.
bool listeners_renew(int file);

// threads.c

// Stops every other thread wherever it is. Null on success, or the reason why not. Until threads_release() or
// threads_restore(), any lock may be held, so nothing may allocate or use stdio.
const char *threads_park(void);
void threads_release(void);
// fork(), except that the child keeps the parked threads' stacks and runs no atfork handlers.
int threads_fork(void);
// In that child, starts each parked thread again.
bool threads_restore(void);

// activity.c

// The same list as in support_library.gd, from least to most busy.
typedef enum { IDLE, MAY_WAKE, SLEEPING, RUNNING } Activity;

// Call when the boot is over. Threads that are busy now are left out of activity_of_busiest().
void activity_note_background(void);
// In a clone each thread has a new id.
void activity_rename_thread(pid_t old_id, pid_t new_id);
Activity activity_of_busiest(void);
// Whether one is at work this very moment. Unlike the function above, it may be asked at any time.
bool activity_has_running_thread(void);
// Call as the engine ends. Tells the tool if the threads that outlasted the tests have been stopped since.
void activity_confirm_end(void);
// From now on, a thread that the engine joins is woken from its sleep.
void activity_hurry_joins(void);

// unloading.c

// Calls end_engine() once the engine has closed this many libraries.
void unloading_end_after(int extensions);

// heap.c

// Call before the pause, on the main thread.
void heap_fill_gaps(void);

// imports.c

// The engine calls `replacement` from now on. False if it does not import `name`.
bool imports_redirect(const char *name, void *replacement);

// clock.c

// Puts the engine's ticks under the control of the next two functions.
bool clock_redirect(void);
void clock_pause(void);
// The engine's ticks carry on from where they were paused, plus `skip_ns`.
void clock_resume(int64_t skip_ns);

// counters.c

// Sets the coverage counters of every library to zero. False if there are none.
bool counters_reset(bool write_first);
// What Rust libraries count from now on is written nowhere.
void counters_discard_profiles(void);

// objects.c

// Takes a list of the engine's objects, given the id of one that was just made. False if it cannot, or if another
// thread stays at work.
bool objects_list(uint64_t newest_id);
// The id of the next object in that list that is younger than `born_after`, or zero.
uint64_t objects_next(uint64_t born_after);

// paths.c

void paths_trust_private_copy(void);

// random.c

uint64_t random_entropy(void);
// Finds the engine's global generator, which has just been given `seed`.
void random_locate_seed(uint64_t seed);
// What that generator was last seeded with.
uint64_t random_current_seed(void);

#endif
