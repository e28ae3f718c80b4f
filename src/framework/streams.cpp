// Repairs std::cout and its kin, which would crash at their first use in some engines.
//
// An engine that links libstdc++ dynamically and uses a stream gets a copy of it, and only that copy is constructed.
// Godot loads extensions with RTLD_DEEPBIND, so they see the original, which is still all zeros.
#include <cstdio>

#if defined(__linux__) && defined(__GLIBCXX__)
#include <ext/stdio_sync_filebuf.h>
#include <iostream>
#include <new>

namespace gdextest::detail {
namespace {

template <typename Stream>
void construct_if_blank(Stream &stream, std::FILE *file) {
    if (*reinterpret_cast<void *const volatile *>(&stream) == nullptr) {
        new (&stream) Stream(new __gnu_cxx::stdio_sync_filebuf<char>(file));
    }
}

// Before any static initialiser of the project's.
[[gnu::constructor(101)]] void repair_streams() {
    static const std::ios_base::Init usual_initialisation;
    construct_if_blank(std::cin, stdin);
    construct_if_blank(std::cout, stdout);
    construct_if_blank(std::cerr, stderr);
    construct_if_blank(std::clog, stderr);
}

} // namespace
} // namespace gdextest::detail
#endif
