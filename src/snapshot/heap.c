// A clone pays for each page of the original's that it writes to. Left alone, malloc() would hand it the gaps between
// the original's objects, a few bytes on each of many pages. With those gaps filled, it gets new pages and uses them
// up.

#include "library.h"

#include <malloc.h>
#include <stdlib.h>
#include <unistd.h>

// Up to this size, malloc() keeps a list of gaps for every multiple of the step.
enum { LARGEST_LISTED = 1024, STEP = 16, HEADER = 8, LARGEST_PIECE = 1 << 20 };

static void fill_gaps_of(size_t size, const char *unused_end) {
    for (;;) {
        // Volatile, or the compiler would leave out an allocation that nothing reads.
        char *volatile piece = malloc(size - HEADER);
        if (!piece || piece >= unused_end) {
            free(piece);
            return;
        }
    }
}

// mallinfo2() needs glibc 2.33.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
void heap_fill_gaps(void) {
    // Zero if the engine has another allocator.
    size_t unused = (size_t)(unsigned)mallinfo().keepcost;
    if (unused == 0)
        return;
    const char *unused_end = (char *)sbrk(0) - unused;
    for (size_t size = LARGEST_PIECE; size > STEP; size -= size > LARGEST_LISTED ? size / 2 : STEP)
        fill_gaps_of(size, unused_end);
}
