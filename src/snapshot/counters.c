// Reaches the counters of the libraries that `--coverage` built: gcov's in C and C++, and LLVM's profiles in Rust.

#include "library.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>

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

typedef enum { RESET, WRITE_AND_RESET, DISCARD } ProfileAction;

// Rust libraries do not export their profile runtime, so the tool lists the offsets of its functions, a line for each.
static bool act_on_profiles(ProfileAction action) {
    const char *line = getenv("GDEXTEST_COVERAGE_RUNTIMES");
    char path[4096];
    size_t write, reset, set_filename;
    bool were_found = false;
    for (int length;
         line && sscanf(line, "%zu %zu %zu %4095[^\n]%n", &write, &reset, &set_filename, path, &length) == 4;
         line += length) {
        void *library = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
        if (!library)
            continue;
        struct link_map *map;
        dlinfo(library, RTLD_DI_LINKMAP, &map);
        were_found = true;
        if (action == WRITE_AND_RESET)
            ((int (*)(void))(map->l_addr + write))();
        if (action == DISCARD)
            ((void (*)(const char *))(map->l_addr + set_filename))("/dev/null");
        else
            ((void (*)(void))(map->l_addr + reset))();
        dlclose(library);
    }
    return were_found;
}

void counters_discard_profiles(void) { act_on_profiles(DISCARD); }

bool counters_reset(bool write_first) {
    Libraries libraries = {.count = 0};
    dl_iterate_phdr(add_library, &libraries);
    bool were_found = act_on_profiles(write_first ? WRITE_AND_RESET : RESET);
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
