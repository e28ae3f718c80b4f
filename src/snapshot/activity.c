// Tells whether threads are still at work once the tests are over, and spares the teardown a wait for sleeping ones.

#include "library.h"

#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

enum { MAX_BACKGROUND = 1024, JOINED_THREAD_PATIENCE_MS = 50 };
// A wait with a timeout is waited out if it is seen this soon after the tests, and ends before the worker gives up.
enum { NOTICE_WAITS_MS = 250, LONGEST_WAIT_MS = 4500, WAKE_UP_MS = 20 };

// Threads that never rest, whatever the tests do: the audio mixer, or an autoload's polling loop.
static pid_t background[MAX_BACKGROUND];
static int background_count;
// At the last look, a thread was at work, and one of the engine's pool was.
static bool was_busy, was_pool_busy;
// On the monotonic clock: the first look after the tests, and when the last of the timeouts that count runs out.
static int64_t first_look_ms, last_timeout_ms;

static void read_about(pid_t thread, const char *topic, char *text, size_t size) {
    char path[64];
    snprintf(path, sizeof path, "/proc/self/task/%d/%s", thread, topic);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = read(file, text, size - 1);
    text[length > 0 ? length : 0] = '\0';
    close(file);
}

static int64_t to_ms(struct timespec time) { return time.tv_sec * 1000 + time.tv_nsec / 1000000; }

static int64_t now_ms(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return to_ms(now);
}

// For a futex call with a timeout. The thread may have gone on, and its memory with it, so the kernel does the reading.
static int64_t time_left_ms(unsigned long operation, unsigned long timeout_address) {
    struct timespec timeout = {0};
    process_vm_readv(getpid(), &(struct iovec){&timeout, sizeof timeout}, 1,
                     &(struct iovec){(void *)timeout_address, sizeof timeout}, 1, 0);
    if ((operation & FUTEX_CMD_MASK) == FUTEX_WAIT)
        return to_ms(timeout);
    return to_ms(timeout) - now_ms(operation & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC);
}

// Such a wait is either a sleep, after which the thread does its work, or a pool's poll for more. Waiting it out once
// tells which: a poll is followed by another.
static Activity activity_of_timed_wait(int64_t left_ms) {
    int64_t now = now_ms(CLOCK_MONOTONIC), end = now + left_ms + WAKE_UP_MS;
    if (now < first_look_ms + NOTICE_WAITS_MS && end < first_look_ms + LONGEST_WAIT_MS && end > last_timeout_ms)
        last_timeout_ms = end;
    return now < last_timeout_ms ? SLEEPING : MAY_WAKE;
}

static bool has_child_process(pid_t thread) {
    char children[16];
    read_about(thread, "children", children, sizeof children);
    return children[0] != '\0';
}

static Activity activity_of(pid_t thread) {
    // Either "running", or the number and arguments of the system call in which the thread waits.
    char text[256];
    read_about(thread, "syscall", text, sizeof text);
    long call;
    unsigned long operation = 0, timeout = 0;
    if (sscanf(text, "%ld %*x %lx %*x %lx", &call, &operation, &timeout) < 1)
        return text[0] ? RUNNING : IDLE;
    switch (call) {
    case SYS_nanosleep:
    case SYS_clock_nanosleep:
    case SYS_wait4:
    case SYS_waitid:
        return SLEEPING;
    case SYS_futex:
        return timeout ? activity_of_timed_wait(time_left_ms(operation, timeout)) : IDLE;
    case SYS_read:
        // As in OS.execute().
        return has_child_process(thread) ? SLEEPING : MAY_WAKE;
    case SYS_restart_syscall:
        return MAY_WAKE;
#ifdef SYS_poll
    case SYS_poll:
    case SYS_select:
    case SYS_epoll_wait:
    case SYS_pause:
#endif
    case SYS_ppoll:
    case SYS_pselect6:
    case SYS_epoll_pwait:
    case SYS_accept:
    case SYS_accept4:
    case SYS_recvfrom:
    case SYS_recvmsg:
    case SYS_rt_sigtimedwait:
    case SYS_rt_sigsuspend:
        return IDLE;
    default:
        // Any other call, such as one that opens a file, stops a thread only for a moment.
        return RUNNING;
    }
}

// The next thread other than the caller, or zero.
static pid_t next_thread(DIR *threads) {
    for (struct dirent *entry; threads && (entry = readdir(threads));) {
        pid_t thread = atoi(entry->d_name);
        if (thread != 0 && thread != syscall(SYS_gettid))
            return thread;
    }
    if (threads)
        closedir(threads);
    return 0;
}

static pid_t *find_background(pid_t thread) {
    for (int index = 0; index < background_count; index++) {
        if (background[index] == thread)
            return &background[index];
    }
    return NULL;
}

static bool is_in_engines_pool(pid_t thread) {
    char name[32];
    read_about(thread, "comm", name, sizeof name);
    return strncmp(name, "WorkerThread", strlen("WorkerThread")) == 0;
}

void activity_note_background(void) {
    DIR *threads = opendir("/proc/self/task");
    for (pid_t thread; (thread = next_thread(threads));) {
        Activity activity = activity_of(thread);
        bool is_passing_task = activity == RUNNING && is_in_engines_pool(thread);
        if (activity != IDLE && !is_passing_task && background_count < MAX_BACKGROUND)
            background[background_count++] = thread;
    }
}

void activity_rename_thread(pid_t old_id, pid_t new_id) {
    pid_t *entry = find_background(old_id);
    if (entry)
        *entry = new_id;
}

bool activity_has_running_thread(void) {
    bool is_running = false;
    DIR *threads = opendir("/proc/self/task");
    for (pid_t thread; (thread = next_thread(threads));)
        is_running |= !find_background(thread) && activity_of(thread) == RUNNING;
    return is_running;
}

Activity activity_of_busiest(void) {
    Activity busiest = IDLE;
    was_pool_busy = false;
    if (first_look_ms == 0)
        first_look_ms = now_ms(CLOCK_MONOTONIC);
    // Twice, because a thread may hand its work to one that was already looked at.
    for (int round = 0; round < 2 && busiest == IDLE; round++) {
        DIR *threads = opendir("/proc/self/task");
        for (pid_t thread; (thread = next_thread(threads));) {
            Activity activity = find_background(thread) ? IDLE : activity_of(thread);
            if (activity > busiest)
                busiest = activity;
            was_pool_busy |= activity >= SLEEPING && is_in_engines_pool(thread);
        }
    }
    was_busy = busiest >= SLEEPING;
    return busiest;
}

// An extension may keep a thread until it is unloaded, but no task of the pool, for which the engine waits before that.
// The tool looks for this file in the channel directory: see xtask/src/runner/job/shutdown.rs.
__attribute__((destructor)) void activity_confirm_end(void) {
    if (!was_busy || was_pool_busy)
        return;
    // The kernel still lists a thread for a moment after it was joined.
    for (int waited_ms = 0; activity_of_busiest() >= SLEEPING; waited_ms++) {
        if (waited_ms == JOINED_THREAD_PATIENCE_MS)
            return;
        usleep(1000);
    }
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/threads_ended", getenv("GDEXTEST_CHANNEL"));
    close(open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
}

// The dummy audio driver sleeps for 93 ms between two looks at its exit flag. A signal interrupts that sleep, and the
// engine's attempt to sleep for the rest ends up in sleep_unless_joined(). It is SIGPROF, because no debugger stops for
// that one.

static _Atomic pthread_t joined;
static void (*join_std_thread)(pthread_t *thread);

static int sleep_unless_joined(const struct timespec *duration, struct timespec *remaining) {
    return pthread_equal(joined, pthread_self()) ? 0 : nanosleep(duration, remaining);
}

static void ignore_signal(int number) {}

static void wake(pthread_t thread) {
    joined = thread;
    // pthread_kill() does not work in a clone.
    for (int index = 0; index < background_count; index++)
        syscall(SYS_tgkill, getpid(), background[index], SIGPROF);
}

static int wake_and_join(pthread_t thread, void **result) {
    wake(thread);
    return pthread_join(thread, result);
}

// A std::thread holds nothing but its pthread_t.
static void wake_and_join_std_thread(pthread_t *thread) {
    wake(*thread);
    join_std_thread(thread);
}

void activity_hurry_joins(void) {
    struct sigaction action;
    if (sigaction(SIGPROF, NULL, &action) != 0 || action.sa_handler != SIG_DFL)
        return;
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = ignore_signal, .sa_flags = SA_RESTART}, NULL);
    imports_redirect("nanosleep", sleep_unless_joined);
    // Which of the two the engine calls depends on whether it has its own copy of the C++ library.
    const char *std_thread_join = "_ZNSt6thread4joinEv";
    join_std_thread = dlsym(RTLD_DEFAULT, std_thread_join);
    if (!join_std_thread || !imports_redirect(std_thread_join, wake_and_join_std_thread))
        imports_redirect("pthread_join", wake_and_join);
}
