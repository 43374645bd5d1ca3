#include "libpat-c/core/functions.h"

#include "libpat-c/core/regions.h"

#include <link.h>
#include <stdio.h>
#include <string.h>

enum {
    LONGEST_BUILD_ID = 64
};

struct search {
    uintptr_t address;
    const char *path;
    char name[2 * LONGEST_BUILD_ID + 24]; /* ADDRESS@BUILD-ID */
};

static size_t padded(size_t size, size_t alignment)
{
    return (size + alignment - 1) & ~(alignment - 1);
}

static void append_build_id(char *text, const char *notes, const ElfW(Phdr) * part)
{
    size_t alignment = part->p_align == 8 ? 8 : 4;
    for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= part->p_memsz;) {
        const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)(notes + at);
        size_t contents = padded(at + sizeof *note + note->n_namesz, alignment);
        at = padded(contents + note->n_descsz, alignment);
        if (note->n_type != NT_GNU_BUILD_ID || note->n_namesz != sizeof ELF_NOTE_GNU ||
            note->n_descsz > LONGEST_BUILD_ID || *text != '\0' ||
            memcmp(note + 1, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) != 0)
            continue;
        for (size_t i = 0; i < 2 * note->n_descsz; i++)
            text[i] = "0123456789abcdef"[(unsigned char)notes[contents + i / 2] >> (i % 2 ? 0 : 4) & 15];
    }
}

static bool holds(const struct dl_phdr_info *object, uintptr_t address)
{
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *part = &object->dlpi_phdr[i];
        if (part->p_type == PT_LOAD && address - object->dlpi_addr - part->p_vaddr < part->p_memsz)
            return true;
    }
    return false;
}

static int describe(struct dl_phdr_info *object, size_t size, void *context)
{
    (void)size;
    struct search *search = context;
    if (!holds(object, search->address))
        return 0;
    search->path = object->dlpi_name;
    char *id = search->name + sprintf(search->name, "%lx@", (unsigned long)(search->address - object->dlpi_addr));
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *part = &object->dlpi_phdr[i];
        if (part->p_type == PT_NOTE)
            append_build_id(id, (const char *)(object->dlpi_addr + part->p_vaddr), part);
    }
    return 1;
}

struct spool_region *function_region(const void *function)
{
    struct search search = {.address = (uintptr_t)function, .path = "?"};
    if (dl_iterate_phdr(describe, &search) == 0)
        sprintf(search.name, "%lx@", (unsigned long)search.address);
    uint64_t lengths = (uint64_t)strlen(search.path) << 32 | strlen(search.name);
    return region_for(&(struct spool_site){search.name, search.path, .lengths = lengths}, SPOOL_KIND_FUNCTION);
}
