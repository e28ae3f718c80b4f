// Stops the engine's ticks while it is paused. Otherwise a clone's first frame would last as long as the pause, and
// every timer that an autoload had started would fire at once.
//
// The engine reads CLOCK_MONOTONIC_RAW, which nothing can sleep on, so shifting it moves no deadline in the kernel.

#include "library.h"

#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

static const int64_t SECOND = 1000 * 1000 * 1000;

static int64_t paused_at, lost_ns;

static int64_t real_ticks(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    return now.tv_sec * SECOND + now.tv_nsec;
}

static int shifted_clock_gettime(clockid_t clock, struct timespec *time) {
    if (clock != CLOCK_MONOTONIC_RAW)
        return clock_gettime(clock, time);
    // A thread may be parked between reading the shift and reading the clock.
    int64_t ticks, shift;
    do {
        shift = __atomic_load_n(&lost_ns, __ATOMIC_SEQ_CST);
        ticks = real_ticks() - shift;
    } while (shift != __atomic_load_n(&lost_ns, __ATOMIC_SEQ_CST));
    *time = (struct timespec){ticks / SECOND, ticks % SECOND};
    return 0;
}

static const ElfW(Phdr) * find_segment(const struct dl_phdr_info *module, ElfW(Word) type) {
    for (int index = 0; index < module->dlpi_phnum; index++) {
        if (module->dlpi_phdr[index].p_type == type)
            return &module->dlpi_phdr[index];
    }
    return NULL;
}

static uintptr_t dynamic_entry(const struct dl_phdr_info *module, ElfW(Sxword) tag) {
    const ElfW(Dyn) *entry = (void *)(module->dlpi_addr + find_segment(module, PT_DYNAMIC)->p_vaddr);
    while (entry->d_tag != DT_NULL && entry->d_tag != tag)
        entry++;
    return entry->d_un.d_ptr;
}

static bool overwrite_import(const struct dl_phdr_info *module, ElfW(Addr) address) {
    uintptr_t page_size = (uintptr_t)getpagesize();
    void **slot = (void **)(module->dlpi_addr + address);
    void *page = (void *)((uintptr_t)slot & -page_size);
    if (mprotect(page, page_size, PROT_READ | PROT_WRITE) != 0)
        return false;
    *slot = (void *)shifted_clock_gettime;
    return true;
}

static bool redirect_in_table(const struct dl_phdr_info *module, ElfW(Sxword) table_tag, ElfW(Sxword) size_tag,
                              size_t first) {
    const ElfW(Rela) *table = (void *)dynamic_entry(module, table_tag);
    const ElfW(Sym) *symbols = (void *)dynamic_entry(module, DT_SYMTAB);
    const char *names = (void *)dynamic_entry(module, DT_STRTAB);
    size_t count = dynamic_entry(module, size_tag) / sizeof *table;
    for (size_t index = first; index < count; index++) {
        if (strcmp(names + symbols[ELF64_R_SYM(table[index].r_info)].st_name, "clock_gettime") == 0)
            return overwrite_import(module, table[index].r_offset);
    }
    return false;
}

// The first module is the engine. Its relative relocations, which are many, name no symbol.
static int redirect_engine_clock(struct dl_phdr_info *engine, size_t size, void *is_redirected) {
    *(bool *)is_redirected = redirect_in_table(engine, DT_JMPREL, DT_PLTRELSZ, 0) ||
                             redirect_in_table(engine, DT_RELA, DT_RELASZ, dynamic_entry(engine, DT_RELACOUNT));
    return 1;
}

bool clock_redirect(void) {
    bool is_redirected = false;
    dl_iterate_phdr(redirect_engine_clock, &is_redirected);
    return is_redirected;
}

void clock_pause(void) { paused_at = real_ticks(); }

void clock_resume(int64_t skip_ns) { lost_ns = real_ticks() - paused_at - skip_ns; }
