// Gives a clone, for its own copies of the open files, what the original had for its files. The tool's side is
// xtask/src/runner/cloning/audit/held_files.rs. The clone's threads have not started yet, so nothing here may allocate.
//
// A step is a letter, a descriptor and further numbers, with spaces between them:
//   f exclusive                         flock()
//   p exclusive start length            a POSIX lock
//   d exclusive start length            a lock of the open file description
//   m address length protection offset  map the file there, and close it
//   i address device inode              replace these two numbers there with those of the file

#include "library.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_ARGUMENTS = 4 };

static bool lock_range(int file, int command, const long *arguments) {
    struct flock lock = {.l_type = arguments[0] ? F_WRLCK : F_RDLCK,
                         .l_whence = SEEK_SET,
                         .l_start = arguments[1],
                         .l_len = arguments[2]};
    return fcntl(file, command, &lock) == 0;
}

static bool map_and_close(int file, const long *arguments) {
    void *address = (void *)arguments[0];
    void *mapped = mmap(address, (size_t)arguments[1], (int)arguments[2], MAP_SHARED | MAP_FIXED, file, arguments[3]);
    return mapped == address && close(file) == 0;
}

static bool update_identity(int file, const long *arguments) {
    struct stat status;
    if (fstat(file, &status) != 0)
        return false;
    // What the tool found in an unused part of a stack may have been overwritten since.
    long *identity = (long *)arguments[0];
    if (identity[0] == arguments[1] && identity[1] == arguments[2]) {
        identity[0] = (long)status.st_dev;
        identity[1] = (long)status.st_ino;
    }
    return true;
}

bool held_files_restore(char *step) {
    char kind = *step++;
    int file = (int)strtol(step, &step, 10);
    long arguments[MOST_ARGUMENTS];
    for (int index = 0; index < MOST_ARGUMENTS; index++)
        arguments[index] = strtol(step, &step, 10);
    switch (kind) {
    case 'f':
        return flock(file, (arguments[0] ? LOCK_EX : LOCK_SH) | LOCK_NB) == 0;
    case 'p':
        return lock_range(file, F_SETLK, arguments);
    case 'd':
        return lock_range(file, F_OFD_SETLK, arguments);
    case 'm':
        return map_and_close(file, arguments);
    case 'i':
        return update_identity(file, arguments);
    default:
        return false;
    }
}
