/* The block that holds arguments of traced functions; see doc/spool-format.md. */
#ifndef PAT_STORE_SPOOL_ARGUMENT_FORMAT_H
#define PAT_STORE_SPOOL_ARGUMENT_FORMAT_H

#include "libpat-c/store/spool_format.h"

enum {
    SPOOL_ARGUMENTS = 6,
    SPOOL_VALUES = 7 /* the arguments, then the result */
};

#define SPOOL_VALUE_UNKNOWN INT64_MIN
#define SPOOL_VALUE_OTHER (INT64_MIN + 1) /* one of too many */

/* The finished calls of one node that had the same values. */
struct spool_arguments {
    const struct spool_node *node; /* NULL in a free record */
    int64_t values[SPOOL_VALUES];
    uint64_t calls, ticks; /* without the calls inside them that have such records */
};

_Static_assert(sizeof(struct spool_arguments) == 80, "format 1");

#endif
