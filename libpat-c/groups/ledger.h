/* The heap's live blocks, and the figures of the spots that allocated them. Any thread may call these; they keep errno,
 * and do nothing in the child of a fork. */
#ifndef PAT_GROUPS_LEDGER_H
#define PAT_GROUPS_LEDGER_H

#include "libpat-c/store/spool_spot_format.h"

#include <stdbool.h>

struct heap_block {
    uintptr_t address;
    size_t size;
    struct spool_spot *spot; /* NULL if it is not recorded */
};

/* IS_NEW is false for a block that comes back after ledger_remove(). */
void ledger_add(struct heap_block block, bool is_new);
/* Call before the block is freed, since another thread may get its address at once. */
struct heap_block ledger_remove(const void *address);

#endif
