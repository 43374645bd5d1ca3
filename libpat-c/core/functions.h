/* Regions that are known by the address of their code. Readers of the spool find their names. */
#ifndef PAT_CORE_FUNCTIONS_H
#define PAT_CORE_FUNCTIONS_H

#include "libpat-c/core/compiler.h"
#include "libpat-c/store/spool_format.h"

#include <stdbool.h>

#define FUNCTION_LENGTHS UINT64_MAX

HOT_INLINE struct spool_site function_site(const void *function)
{
    /* Code is aligned, which by itself would crowd a few slots of the index. */
    return (struct spool_site){function, function, (uintptr_t)function >> 4, FUNCTION_LENGTHS};
}

static inline bool is_function_site(const struct spool_site *site)
{
    return site->lengths == FUNCTION_LENGTHS;
}

/* NULL if there is no room. Inside the runtime only. */
struct spool_region *function_region(const void *function);

#endif
