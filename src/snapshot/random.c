// The engine offers no way to ask what its global random generator was seeded with, so this finds the field.

#include "library.h"

#include <link.h>
#include <sys/syscall.h>
#include <unistd.h>

static const volatile uint64_t *seed_field;

uint64_t random_entropy(void) {
    uint64_t value = 0;
    syscall(SYS_getrandom, &value, sizeof value, 0);
    return value;
}

// The first module is the engine. The generator is a static with a constructor, so it lies in zero-filled data.
static int search_engine_data(struct dl_phdr_info *engine, size_t size, void *seed) {
    for (const ElfW(Phdr) *segment = engine->dlpi_phdr; segment < engine->dlpi_phdr + engine->dlpi_phnum; segment++) {
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_W))
            continue;
        uintptr_t start = engine->dlpi_addr + segment->p_vaddr;
        const uint64_t *word = (void *)((start + segment->p_filesz + 7) & ~(uintptr_t)7);
        for (; (uintptr_t)(word + 1) <= start + segment->p_memsz; word++) {
            if (*word == *(uint64_t *)seed) {
                seed_field = word;
                return 1;
            }
        }
    }
    return 1;
}

void random_locate_seed(uint64_t seed) { dl_iterate_phdr(search_engine_data, &seed); }

uint64_t random_current_seed(void) { return seed_field ? *seed_field : (uint64_t)INT64_MAX; }
