// The engine counts its objects but offers no way to list them, so this finds their table and reads it.
// Every read is a system call, which fails where a wrong guess or a table that has just moved would crash.

#include "library.h"

#include <link.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

// The engine's ObjectDB::ObjectSlot. An instance id has the same three fields, but with the slot's number first.
typedef struct {
    uint64_t birth : 39, next_free : 24, is_ref_counted : 1;
    void *object;
} Slot;

enum { SLOT_BITS = 24 };
// The engine keeps the size of an allocation this many bytes before it.
enum { HEADER_BYTES = 16 };
// Linkers usually keep the table's pointer within this many words of the counter of births.
enum { NEARBY_WORDS = 32 };
// Long enough for a software renderer to finish its frame.
enum { THREAD_WAIT_MS = 200 };

// The engine's own pointer, which changes when the table grows.
static Slot *const volatile *table;
// A copy of the table, of which the first `unread` slots have yet to be looked at.
static Slot *copy;
static size_t unread;

static bool read_memory(void *to, const void *from, size_t size) {
    struct iovec local = {to, size}, remote = {(void *)from, size};
    return syscall(SYS_process_vm_readv, getpid(), &local, 1, &remote, 1, 0) == (long)size;
}

static uint64_t id_of(Slot slot, size_t number) {
    return (uint64_t)slot.is_ref_counted << 63 | (uint64_t)slot.birth << SLOT_BITS | number;
}

static uint64_t birth_of(uint64_t id) { return id << 1 >> 1 >> SLOT_BITS; }

// The number of slots, if `slots` is the table and holds the object `id`. Otherwise zero.
static size_t length_if_table(const Slot *slots, uint64_t id) {
    size_t number = id & ((1 << SLOT_BITS) - 1);
    Slot slot;
    uint64_t bytes;
    if (!slots || !read_memory(&slot, slots + number, sizeof slot) || id_of(slot, number) != id ||
        !read_memory(&bytes, (const char *)slots - HEADER_BYTES, sizeof bytes))
        return 0;
    bool is_power_of_two = (bytes & (bytes - 1)) == 0;
    return is_power_of_two && bytes > number * sizeof slot ? bytes / sizeof slot : 0;
}

static void search(const uint64_t *from, const uint64_t *to, uint64_t id) {
    for (const uint64_t *word = from; word < to && !table; word++) {
        if (length_if_table((const Slot *)*word, id))
            table = (Slot *const *)word;
    }
}

// The first module is the engine. The pointer starts as null, so it lies in zero-filled data.
static int search_engine_data(struct dl_phdr_info *engine, size_t size, void *newest_id) {
    uint64_t id = *(uint64_t *)newest_id;
    for (const ElfW(Phdr) *segment = engine->dlpi_phdr; segment < engine->dlpi_phdr + engine->dlpi_phnum; segment++) {
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_W))
            continue;
        uintptr_t start = engine->dlpi_addr + segment->p_vaddr;
        const uint64_t *first = (void *)((start + segment->p_filesz + 7) & ~(uintptr_t)7);
        const uint64_t *end = (void *)((start + segment->p_memsz) & ~(uintptr_t)7);
        for (const uint64_t *word = first + NEARBY_WORDS; word + NEARBY_WORDS < end && !table; word++) {
            if (*word == birth_of(id))
                search(word - NEARBY_WORDS, word + NEARBY_WORDS, id);
        }
        search(first, end, id);
    }
    return 1;
}

// A thread at work may be halfway through making or freeing an object, which the caller must not touch.
static bool wait_for_threads(void) {
    for (int waited_ms = 0; waited_ms < THREAD_WAIT_MS; waited_ms++) {
        if (!activity_has_running_thread())
            return true;
        usleep(1000);
    }
    return false;
}

bool objects_list(uint64_t newest_id) {
    static bool has_searched;
    if (!has_searched)
        dl_iterate_phdr(search_engine_data, &newest_id);
    has_searched = true;
    const Slot *slots = table && wait_for_threads() ? *table : NULL;
    size_t length = length_if_table(slots, newest_id);
    free(copy);
    copy = length ? malloc(length * sizeof *copy) : NULL;
    unread = copy && read_memory(copy, slots, length * sizeof *copy) ? length : 0;
    return unread > 0;
}

uint64_t objects_next(uint64_t born_after) {
    while (unread > 0) {
        unread--;
        if (copy[unread].birth > born_after)
            return id_of(copy[unread], unread);
    }
    return 0;
}
