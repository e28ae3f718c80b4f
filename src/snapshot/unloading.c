// Ends the engine as soon as it has unloaded its last extension. All that it would still do is free its own tables of
// classes and names, which takes longer than everything before.

#include "library.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

static char **closed_paths;
static int closed_count, extension_count;

// A library with unique symbols or thread-local destructors survives dlclose(), and is finalised by exit() instead.
static void run_finalizers(const struct link_map *library) {
    void (**finalizers)(void) = NULL;
    size_t count = 0;
    for (const ElfW(Dyn) *entry = library->l_ld; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_FINI_ARRAY)
            finalizers = (void *)(library->l_addr + entry->d_un.d_ptr);
        else if (entry->d_tag == DT_FINI_ARRAYSZ)
            count = entry->d_un.d_val / sizeof *finalizers;
    }
    while (count > 0)
        finalizers[--count]();
}

// Two extensions may share a library.
static bool is_closed_again_later(int index) {
    for (int later = index + 1; later < closed_count; later++) {
        if (strcmp(closed_paths[later], closed_paths[index]) == 0)
            return true;
    }
    return false;
}

static void finalize_survivors(void) {
    // As exit() would, first destroy this thread's thread-locals.
    void (*destroy_thread_locals)(void) = dlsym(RTLD_DEFAULT, "__call_tls_dtors");
    if (destroy_thread_locals)
        destroy_thread_locals();
    for (int index = 0; index < closed_count; index++) {
        void *survivor = dlopen(closed_paths[index], RTLD_LAZY | RTLD_NOLOAD);
        struct link_map *library;
        if (survivor && !is_closed_again_later(index) && dlinfo(survivor, RTLD_DI_LINKMAP, &library) == 0)
            run_finalizers(library);
    }
}

static int close_extension(void *handle) {
    struct link_map *library;
    if (dlinfo(handle, RTLD_DI_LINKMAP, &library) == 0)
        closed_paths[closed_count++] = strdup(library->l_name);
    int status = dlclose(handle);
    if (closed_count == extension_count) {
        finalize_survivors();
        end_engine();
    }
    return status;
}

void unloading_end_after(int extensions) {
    extension_count = extensions;
    closed_paths = calloc((size_t)extensions, sizeof *closed_paths);
    imports_redirect("dlclose", close_extension);
}
