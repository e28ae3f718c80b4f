#include "fronts.h"

#if defined(__linux__)

#include <link.h>

extern "C" {
// The linker defines the first for each library. The second exists only with Clang's coverage counters.
extern const char __ehdr_start[] __attribute__((visibility("hidden")));
void __llvm_profile_reset_counters() __attribute__((weak, visibility("hidden")));
}

namespace gdextest::detail {
namespace {

/// The loader runs these when it unloads the library. They include its `atexit` handlers and static destructors.
void run_finalizers() {
    const c_interface::Function *finalizers = nullptr;
    size_t count = 0;
    for (const ElfW(Dyn) *entry = _DYNAMIC; entry->d_tag != DT_NULL; ++entry) {
        if (entry->d_tag == DT_FINI_ARRAY) {
            finalizers = reinterpret_cast<const c_interface::Function *>(__ehdr_start + entry->d_un.d_ptr);
        } else if (entry->d_tag == DT_FINI_ARRAYSZ) {
            count = entry->d_un.d_val / sizeof(*finalizers);
        }
    }
    while (count > 0) {
        finalizers[--count]();
    }
}

} // namespace

void run_exit_handlers() {
    // Static destructors may rely on the library's terminator, say to join a thread. A custom entry's is out of reach.
    if (!deinitialize_library) {
        return;
    }
    deinitialize_library();
    run_finalizers();
    // The finalizers wrote the counters, and the end of the clone writes them again.
    if (__llvm_profile_reset_counters) {
        __llvm_profile_reset_counters();
    }
}

} // namespace gdextest::detail

#else

// Engines are cloned on Linux only.
void gdextest::detail::run_exit_handlers() {}

#endif
