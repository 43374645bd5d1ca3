#include "libpat-c/core/functions.h"

#include "libpat-c/core/build_id.h"
#include "libpat-c/core/regions.h"

#include <link.h>
#include <stdio.h>
#include <string.h>

struct search {
    uintptr_t address;
    const char *path;
    char name[BUILD_ID_TEXT_SIZE + 24]; /* ADDRESS@BUILD-ID */
};

static int describe(struct dl_phdr_info *object, size_t size, void *context)
{
    (void)size;
    struct search *search = context;
    if (!object_holds(object, search->address))
        return 0;
    search->path = object->dlpi_name;
    char *id = search->name + sprintf(search->name, "%lx@", (unsigned long)(search->address - object->dlpi_addr));
    build_id_of(object, id);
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
