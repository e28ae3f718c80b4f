// Has an effect only when the tool preloads this library along with a sanitizer's runtime.
//
// A stock engine opens extensions with RTLD_DEEPBIND, which would bind them to libc's allocator rather than the
// sanitizer's. The runtime refuses to go on when it sees that flag.

#include <dlfcn.h>

__attribute__((visibility("default"))) void *dlopen(const char *path, int flags) {
    void *(*next)(const char *, int) = dlsym(RTLD_NEXT, "dlopen");
    return next(path, flags & ~RTLD_DEEPBIND);
}
