// The start and the end of a clone's life.

#include "library.h"
#include "wire.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MAX_CLOCK_JITTER_NS = 2 * 1000 * 1000 };

static int tool = -1;
static char ***environment;

// The engine binds an extension to libc before itself, yet libc uses the engine's `environ` if that has its own.
void clone_prepare(void) { environment = dlsym(dlopen(NULL, RTLD_NOW), "environ"); }

static char *take_field(char **cursor) {
    char *field = *cursor;
    *cursor += strlen(field) + 1;
    return field;
}

static long take_number(char **cursor) { return atol(take_field(cursor)); }

// setenv() locks and allocates, so the clone builds its own table.
static bool copy_environment(size_t spare_entries) {
    size_t count = 0;
    while ((*environment)[count])
        count++;
    size_t size = (count + spare_entries + 1) * sizeof(char *);
    char **copy = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (copy == MAP_FAILED)
        return false;
    *environment = memcpy(copy, *environment, count * sizeof(char *));
    return true;
}

static void set_variable(char *assignment) {
    size_t prefix = strcspn(assignment, "=") + 1;
    char **entry = *environment;
    while (*entry && strncmp(*entry, assignment, prefix) != 0)
        entry++;
    *entry = assignment;
}

static bool open_as(char **cursor) {
    int descriptor = (int)take_number(cursor), flags = (int)take_number(cursor);
    off_t offset = take_number(cursor);
    int file = open(take_field(cursor), flags);
    if (file < 0 || (offset > 0 && lseek(file, offset, SEEK_SET) < 0))
        return false;
    return file == descriptor || (dup3(file, descriptor, flags & O_CLOEXEC) >= 0 && close(file) == 0);
}

static bool apply_request(char *cursor, const char *end) {
    while (cursor < end) {
        switch (*take_field(&cursor)) {
        case 'e':
            set_variable(take_field(&cursor));
            break;
        case 'o':
            if (!open_as(&cursor))
                return false;
            break;
        case 'h':
            if (!held_files_restore(take_field(&cursor)))
                return false;
            break;
        case 'l':
            if (!listeners_renew((int)take_number(&cursor)))
                return false;
            break;
        case 'd':
            if (chdir(take_field(&cursor)) != 0)
                return false;
            break;
        }
    }
    return true;
}

void clone_start(int connection, char *request, size_t size) {
    // The engine that this one is cloned from may be a clone itself.
    close(tool);
    tool = connection;
    bool is_ready = copy_environment(size) && apply_request(request, request + size);
    if (is_ready) {
        crash_watch();
        // randomize() seeds from the ticks, which differ between real boots by at least this much.
        clock_resume((int64_t)(random_entropy() % MAX_CLOCK_JITTER_NS));
        // Before the threads run, so that a crash in one of them is the clone's and not a failure to start.
        send_number(tool, getpid());
    } else {
        send_number(tool, errno ? -errno : -EINVAL);
    }
    if (!is_ready || !threads_restore())
        _exit(1);
}

void clone_end(void) {
    if (tool < 0)
        return;
    fflush(NULL);
    // Tearing down the address space takes milliseconds, and comes before the kernel closes any file. So release the
    // ports, locks and pipes first, and let the tool go on.
    send_number(tool, 0);
    if (syscall(SYS_close_range, 0, tool - 1, 0) == 0 && syscall(SYS_close_range, tool + 1, ~0U, 0) == 0)
        shutdown(tool, SHUT_WR);
    _exit(0);
}
