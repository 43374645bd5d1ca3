#include "fadapt/use/routines.h"

#include "rif/base/text.h"
#include "rif/kind.h"

#include <string.h>

/* Names from C or from calls written by hand may be anything, and no rule could remove them. */
static bool is_fortran_name(const char *name)
{
    return name[strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$")] == '\0';
}

static const char *without_leading_dots(const char *path)
{
    while (starts_with(path, "./") || starts_with(path, "../"))
        path = strchr(path, '/') + 1;
    return path;
}

uint32_t routines_add(struct routines *routines, const struct run_region *region)
{
    if (region->kind != KIND_SUBPROGRAM || *region->name == '\0')
        return RUN_NONE;
    const char *const parts[] = {region->module, region->host, region->name};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (!is_fortran_name(parts[i]))
            return RUN_NONE;
    struct text key = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (*parts[i] != '\0')
            text_printf(&key, "::%s", parts[i]);
    struct routine routine = {.name = intern_string(&routines->strings, text_string(&key)),
                              .file = intern_string(&routines->strings, without_leading_dots(region->file))};
    text_printf(&key, "@%s", routine.file);
    uint32_t number = intern_add(&routines->keys, key.bytes, key.length);
    if (number == routines->all.count)
        ARRAY_PUSH(routines->all, routine);
    text_free(&key);
    return number;
}

void routines_free(struct routines *routines)
{
    ARRAY_FREE(routines->all);
    intern_free(&routines->keys);
    intern_free(&routines->strings);
}
