// Reaches the gcov counters of the libraries that `--coverage` built.

#include "library.h"

#include <dlfcn.h>
#include <link.h>

enum { MAX_LIBRARIES = 1024 };

typedef struct {
    const char *paths[MAX_LIBRARIES];
    int count;
} Libraries;

// dlopen() must wait until the listing has released the loader's lock.
static int add_library(struct dl_phdr_info *library, size_t size, void *argument) {
    Libraries *libraries = argument;
    libraries->paths[libraries->count++] = library->dlpi_name;
    return libraries->count == MAX_LIBRARIES;
}

bool counters_reset(bool write_first) {
    Libraries libraries = {.count = 0};
    dl_iterate_phdr(add_library, &libraries);
    bool were_found = false;
    for (int index = 0; index < libraries.count; index++) {
        void *library = dlopen(libraries.paths[index], RTLD_LAZY | RTLD_NOLOAD);
        if (!library)
            continue;
        void (*dump)(void) = dlsym(library, "__gcov_dump"), (*reset)(void) = dlsym(library, "__gcov_reset");
        if (dump && reset) {
            were_found = true;
            if (write_first)
                dump();
            reset();
        }
        dlclose(library);
    }
    return were_found;
}
