// Carries the engine's threads across a fork, which by itself keeps only the caller.
//
// Each thread parks inside a signal handler. Its registers are then on its own stack, which the child inherits, so a
// new kernel thread with the same thread pointer can jump into that handler and return from it.
//
// glibc's record of each thread keeps the original's thread id. Recursive mutexes and read-write locks store that id
// as their owner, so one that was held or awaited during the pause works only if the id stays the same. No new thread
// can be given such an id, because the original's threads outlive the clones.

// The checked longjmp rejects a jump that the thread did not set up itself.
#undef _FORTIFY_SOURCE

#include "library.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define PARK_SIGNAL (SIGRTMAX - 3)

enum { MAX_THREADS = 1024, PATIENCE_MS = 5000, SLEEPER_PATIENCE_MS = 100 };

// What the kernel knows about a thread, and forgets in a fork.
typedef struct {
    void *thread_pointer;
    int *clear_on_exit;
    void *robust_list;
    size_t robust_list_size;
    char name[16];
} KernelState;

typedef struct {
    pid_t id;
    atomic_bool is_parked;
    KernelState kernel;
    jmp_buf *resume;
    char *free_stack;
} Thread;

static Thread threads[MAX_THREADS];
static atomic_int thread_count;
static KernelState main_thread;
static atomic_int is_pausing, arrivals;
static const ptrdiff_t *rseq_offset;
static const unsigned *rseq_size;

static long futex(atomic_int *word, int operation, int value, const struct timespec *timeout) {
    return syscall(SYS_futex, word, operation | FUTEX_PRIVATE_FLAG, value, timeout);
}

static void *thread_pointer(void) {
#ifdef __x86_64__
    void *pointer;
    __asm__("mov %%fs:0, %0" : "=r"(pointer));
    return pointer;
#else
    return __builtin_thread_pointer();
#endif
}

static bool save_kernel_state(KernelState *state) {
    state->thread_pointer = thread_pointer();
    syscall(SYS_get_robust_list, 0, &state->robust_list, &state->robust_list_size);
    prctl(PR_GET_NAME, state->name);
    return prctl(PR_GET_TID_ADDRESS, &state->clear_on_exit) == 0;
}

// Without this, sched_getcpu() would give the same answer for ever.
static void register_rseq(void) {
#ifdef __x86_64__
    const uint32_t signature = 0x53053053;
#else
    const uint32_t signature = 0xd428bc00;
#endif
    if (!rseq_size || *rseq_size == 0)
        return;
    int32_t *area = (int32_t *)((char *)thread_pointer() + *rseq_offset);
    if (syscall(SYS_rseq, area, *rseq_size < 32 ? 32 : *rseq_size, 0, signature) != 0)
        area[1] = -2; // RSEQ_CPU_ID_REGISTRATION_FAILED, which makes glibc ask the kernel.
}

static Thread *find_thread(pid_t id) {
    for (int index = 0; index < thread_count; index++) {
        if (threads[index].id == id)
            return &threads[index];
    }
    return NULL;
}

__attribute__((noinline)) static void wait_parked(Thread *thread) {
    // Nothing below this frame is in use in a child, so the new thread starts there.
    thread->free_stack = (char *)(((uintptr_t)__builtin_frame_address(0) - 256) & ~(uintptr_t)15);
    thread->is_parked = true;
    arrivals++;
    futex(&arrivals, FUTEX_WAKE, 1, NULL);
    while (is_pausing)
        futex(&is_pausing, FUTEX_WAIT, true, NULL);
}

static void on_park_signal(int number) {
    int saved_errno = errno;
    Thread *thread = find_thread((pid_t)syscall(SYS_gettid));
    jmp_buf resume;
    if (thread && is_pausing) {
        save_kernel_state(&thread->kernel);
        thread->resume = &resume;
        if (_setjmp(resume) == 0)
            wait_parked(thread);
    }
    errno = saved_errno;
}

static bool is_asleep(int tasks, const char *id) {
    char text[128] = "";
    strcpy(stpcpy(text, id), "/stat");
    int file = openat(tasks, text, O_RDONLY | O_CLOEXEC);
    ssize_t size = read(file, text, sizeof text - 1);
    close(file);
    const char *name_end = size > 0 ? memrchr(text, ')', (size_t)size) : NULL;
    return name_end && name_end[2] == 'S';
}

// Signals the threads that have not been asked yet. Counts those that are not parked, or fails with -1.
static int ask_threads(int tasks, bool sleepers_are_deaf) {
    int missing = 0;
    _Alignas(struct dirent64) char entries[4096];
    lseek(tasks, 0, SEEK_SET);
    for (long size; (size = syscall(SYS_getdents64, tasks, entries, sizeof entries)) > 0;) {
        for (char *next = entries; next < entries + size; next += ((struct dirent64 *)next)->d_reclen) {
            const char *name = ((struct dirent64 *)next)->d_name;
            pid_t id = atoi(name);
            if (id == 0 || id == getpid())
                continue;
            Thread *thread = find_thread(id);
            if (!thread) {
                if (thread_count == MAX_THREADS)
                    return -1;
                threads[thread_count].id = id;
                thread_count++;
                syscall(SYS_tgkill, getpid(), id, PARK_SIGNAL);
                missing++;
            } else if (!thread->is_parked) {
                // The signal would have woken it, unless it blocks the signal.
                if (sleepers_are_deaf && is_asleep(tasks, name) && !thread->is_parked)
                    return -1;
                missing++;
            }
        }
    }
    return missing;
}

static bool park_all(int tasks) {
    for (int waited_ms = 0; waited_ms < PATIENCE_MS;) {
        int arrived = arrivals;
        int missing = ask_threads(tasks, waited_ms > SLEEPER_PATIENCE_MS);
        if (missing < 0)
            return false;
        // A thread that ran during the listing may have started another. Only a listing in which none ran is final.
        if (missing == 0 && arrivals == arrived && ask_threads(tasks, false) == 0)
            return true;
        if (futex(&arrivals, FUTEX_WAIT, arrived, &(struct timespec){0, 1000 * 1000}) != 0 && errno == ETIMEDOUT)
            waited_ms++;
    }
    return false;
}

const char *threads_park(void) {
    if (!save_kernel_state(&main_thread))
        return "this kernel does not answer PR_GET_TID_ADDRESS";
    if (syscall(SYS_gettid) != getpid())
        return "the engine's main loop is not on its first thread";
    rseq_offset = dlsym(RTLD_DEFAULT, "__rseq_offset");
    rseq_size = dlsym(RTLD_DEFAULT, "__rseq_size");

    // The handler stays for good, because a thread that blocks the signal may unblock it at any time.
    struct sigaction action;
    if (sigaction(PARK_SIGNAL, NULL, &action) != 0 ||
        (action.sa_handler != SIG_DFL && action.sa_handler != on_park_signal))
        return "the project uses the signal that pauses threads";
    action = (struct sigaction){.sa_handler = on_park_signal, .sa_flags = SA_RESTART};
    sigfillset(&action.sa_mask);
    sigaction(PARK_SIGNAL, &action, NULL);

    int tasks = open("/proc/self/task", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    // In a clone, the table still lists the original's threads.
    memset(threads, 0, (size_t)thread_count * sizeof *threads);
    thread_count = 0;
    is_pausing = true;
    bool are_parked = tasks >= 0 && park_all(tasks);
    close(tasks);
    return are_parked ? NULL : "one of the engine's threads did not pause";
}

void threads_release(void) {
    is_pausing = false;
    futex(&is_pausing, FUTEX_WAKE, INT_MAX, NULL);
}

int threads_fork(void) {
    int child = (int)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
    if (child == 0) {
        syscall(SYS_set_tid_address, main_thread.clear_on_exit);
        syscall(SYS_set_robust_list, main_thread.robust_list, main_thread.robust_list_size);
    }
    return child;
}

// Returning from the handler restores the registers, the signal mask and the alternate stack.
static int resume_thread(void *argument) {
    Thread *thread = argument;
    syscall(SYS_set_robust_list, thread->kernel.robust_list, thread->kernel.robust_list_size);
    prctl(PR_SET_NAME, thread->kernel.name);
    register_rseq();
    _longjmp(*thread->resume, 1);
}

bool threads_restore(void) {
    const int like_pthread = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD | CLONE_SYSVSEM |
                             CLONE_SETTLS | CLONE_CHILD_CLEARTID;
    is_pausing = false;
    for (Thread *thread = threads; thread < threads + thread_count; thread++) {
        if (!thread->is_parked)
            continue;
        pid_t id = clone(resume_thread, thread->free_stack, like_pthread, thread, NULL, thread->kernel.thread_pointer,
                         thread->kernel.clear_on_exit);
        if (id < 0)
            return false;
        activity_rename_thread(thread->id, id);
    }
    return true;
}
