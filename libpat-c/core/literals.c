#include "libpat-c/core/literals.h"

#include <link.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/auxv.h>

enum {
    RANGE_LIMIT = 1024
};

struct range {
    uintptr_t start, size;
};

static struct range ranges[RANGE_LIMIT];
static size_t range_count;

bool is_literal(const void *address)
{
    for (size_t i = 0; i < range_count; i++) {
        if ((uintptr_t)address - ranges[i].start < ranges[i].size)
            return true;
    }
    return false;
}

/* What dlopen() loads may go again, and other text may then take its address. Such libraries are listed after the
 * dynamic loader. So if PAT is listed before the loader, the program has only just started and everything will stay;
 * if not, the list is safe only up to the loader. */
static int add_object(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)size;
    (void)unused;
    for (int i = 0; i < object->dlpi_phnum && range_count < RANGE_LIMIT; i++) {
        const ElfW(Phdr) *part = &object->dlpi_phdr[i];
        if (part->p_type == PT_LOAD && !(part->p_flags & PF_W))
            ranges[range_count++] = (struct range){object->dlpi_addr + part->p_vaddr, part->p_memsz};
    }
    static const char own_text[] = "PAT";
    return object->dlpi_addr == getauxval(AT_BASE) && !is_literal(own_text);
}

void literals_find(void)
{
    dl_iterate_phdr(add_object, NULL);
}
