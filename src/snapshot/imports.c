// Replaces a function that the engine imports, for the engine alone.

#include "library.h"

#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    const char *name;
    void *replacement;
    bool is_done;
} Redirection;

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

static bool overwrite_import(const struct dl_phdr_info *module, ElfW(Addr) address, void *replacement) {
    uintptr_t page_size = (uintptr_t)getpagesize();
    void **slot = (void **)(module->dlpi_addr + address);
    void *page = (void *)((uintptr_t)slot & -page_size);
    if (mprotect(page, page_size, PROT_READ | PROT_WRITE) != 0)
        return false;
    *slot = replacement;
    return true;
}

static bool redirect_in_table(const struct dl_phdr_info *module, ElfW(Sxword) table_tag, ElfW(Sxword) size_tag,
                              size_t first, const Redirection *redirection) {
    const ElfW(Rela) *table = (void *)dynamic_entry(module, table_tag);
    const ElfW(Sym) *symbols = (void *)dynamic_entry(module, DT_SYMTAB);
    const char *names = (void *)dynamic_entry(module, DT_STRTAB);
    size_t count = dynamic_entry(module, size_tag) / sizeof *table;
    for (size_t index = first; index < count; index++) {
        if (strcmp(names + symbols[ELF64_R_SYM(table[index].r_info)].st_name, redirection->name) == 0)
            return overwrite_import(module, table[index].r_offset, redirection->replacement);
    }
    return false;
}

// The first module is the engine. Its relative relocations, which are many, name no symbol.
static int redirect_in_engine(struct dl_phdr_info *engine, size_t size, void *argument) {
    Redirection *redirection = argument;
    redirection->is_done =
        redirect_in_table(engine, DT_JMPREL, DT_PLTRELSZ, 0, redirection) ||
        redirect_in_table(engine, DT_RELA, DT_RELASZ, dynamic_entry(engine, DT_RELACOUNT), redirection);
    return 1;
}

bool imports_redirect(const char *name, void *replacement) {
    Redirection redirection = {name, replacement, false};
    dl_iterate_phdr(redirect_in_engine, &redirection);
    return redirection.is_done;
}
