// The paused engine: it forks a clone for each request, and tells the tool how each one ended.

#include "library.h"
#include "wire.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_CLONES = 4096, MAX_REQUEST = 256 * 1024, TOOL_PATIENCE_MS = 30 * 1000 };

typedef struct {
    pid_t pid;
    int connection;
} Clone;

static int listener = -1, control, child_signals;
static Clone clones[MAX_CLONES];
static int clone_count;

// Listening from the start lets the tool tell a library that did not load from an engine that is slow.
void server_listen(void) {
    if (listener >= 0)
        return;
    const char *channel = getenv("GDEXTEST_CHANNEL");
    int directory = channel ? open(channel, O_PATH | O_CLOEXEC) : -1;
    if (directory < 0)
        return;
    // The directory's own path may be too long for a socket address.
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/snapshot", directory);
    listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (bind(listener, (struct sockaddr *)&address, sizeof address) != 0 || listen(listener, SOMAXCONN) != 0) {
        close(listener);
        listener = -1;
    }
    close(directory);
}

static void close_server(void) {
    for (int index = 0; index < clone_count; index++)
        close(clones[index].connection);
    clone_count = 0;
    close(child_signals);
    close(control);
    close(listener);
    listener = -1;
}

static void reap_clones(void) {
    for (siginfo_t ended = {0}; waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid;
         ended.si_pid = 0) {
        // Until it is reaped, its id cannot name another process group.
        kill(-ended.si_pid, SIGKILL);
        int status;
        waitpid(ended.si_pid, &status, 0);
        for (int index = 0; index < clone_count; index++) {
            if (clones[index].pid == ended.si_pid) {
                send_number(clones[index].connection, status);
                close(clones[index].connection);
                clones[index] = clones[--clone_count];
                break;
            }
        }
    }
}

static void kill_clones(void) {
    for (int index = 0; index < clone_count; index++)
        kill(-clones[index].pid, SIGKILL);
    for (int index = 0; index < clone_count; index++)
        waitpid(clones[index].pid, NULL, 0);
}

static void become_clone(int connection, pid_t original) {
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != original)
        _exit(1);
    setpgid(0, 0);
    close_server();
    static char request[MAX_REQUEST];
    int32_t size;
    if (recv(connection, &size, sizeof size, MSG_WAITALL) != sizeof size || size < 0 || size > MAX_REQUEST ||
        recv(connection, request, (size_t)size, MSG_WAITALL) != size) {
        send_number(connection, -E2BIG);
        _exit(1);
    }
    clone_start(connection, request, (size_t)size);
}

// True in the clone.
static bool answer_request(void) {
    int connection = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    if (connection < 0)
        return false;
    pid_t original = getpid();
    errno = EAGAIN;
    pid_t pid = clone_count < MAX_CLONES ? threads_fork() : -1;
    if (pid == 0) {
        become_clone(connection, original);
    } else if (pid > 0) {
        setpgid(pid, pid);
        clones[clone_count++] = (Clone){pid, connection};
    } else {
        send_number(connection, -errno);
        close(connection);
    }
    return pid == 0;
}

static bool serve_requests(void) {
    for (;;) {
        struct pollfd ready[] = {{control, POLLIN, 0}, {child_signals, POLLIN, 0}, {listener, POLLIN, 0}};
        poll(ready, 3, -1);
        if (ready[0].revents) {
            kill_clones();
            char resume;
            if (read(control, &resume, 1) != 1)
                _exit(1);
            return false;
        }
        if (ready[2].revents && answer_request())
            return true;
        // The project's own children are not ours to reap, and an engine that has any is never cloned.
        struct signalfd_siginfo notice;
        if (ready[1].revents && read(child_signals, &notice, sizeof notice) > 0 && clone_count > 0)
            reap_clones();
    }
}

static void send_text(const char *text) {
    send_number(control, (int32_t)strlen(text));
    send(control, text, strlen(text), MSG_NOSIGNAL);
}

bool server_run(void) {
    if (listener < 0 || poll(&(struct pollfd){listener, POLLIN, 0}, 1, TOOL_PATIENCE_MS) != 1)
        return false;
    control = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    clone_prepare();
    listeners_prepare();
    heap_fill_gaps();
    fflush(NULL);

    // The project's signal handlers must not run while its threads are parked.
    sigset_t blocked, project_mask, only_child;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGTERM);
    pthread_sigmask(SIG_SETMASK, &blocked, &project_mask);
    sigemptyset(&only_child);
    sigaddset(&only_child, SIGCHLD);
    child_signals = signalfd(-1, &only_child, SFD_CLOEXEC);

    const char *refusal = clock_redirect() ? threads_park() : "the engine's clock cannot be paused";
    clock_pause();
    send_text(refusal ? refusal : "");
    struct sigaction project_action;
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &project_action);
    bool is_clone = !refusal && serve_requests();
    sigaction(SIGCHLD, &project_action, NULL);
    if (!is_clone) {
        close_server();
        if (!refusal)
            clock_resume(0);
        threads_release();
    }
    pthread_sigmask(SIG_SETMASK, &project_mask, NULL);
    return is_clone;
}
