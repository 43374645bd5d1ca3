/* What library calls moved: records in the spool, one for each call path, partner or file, direction and size bin. Any
 * thread may call these, from outside the runtime; they keep errno. */
#ifndef PAT_CORE_TRANSFERS_H
#define PAT_CORE_TRANSFERS_H

#include "libpat-c/core/thread.h"
#include "libpat-c/store/actions.h"

struct transfer {
    uint64_t target;    /* transfer_partner(), transfer_file(), or 0 for none */
    uint32_t direction; /* enum transfer_direction */
    uint32_t calls, errors;
    uint32_t messages; /* 0 or 1; the reader drops it for I/O */
    uint64_t bytes, ticks;
};

static inline uint64_t transfer_partner(uint32_t pe)
{
    return (uint64_t)pe + 1;
}

/* The target for the file with the LENGTH bytes of NAME, the same each time and for all threads; 0 if there is no room.
 * It hashes the name, so keep it while the file is open. */
uint64_t transfer_file(const char *name, size_t length);

HOT_INLINE uint64_t transfer_class(uint32_t direction, uint64_t bytes)
{
    return direction | (uint64_t)(bytes ? 64 - __builtin_clzll(bytes) : 0) << SPOOL_BIN_SHIFT;
}

HOT_INLINE size_t transfer_home(const struct spool_node *node, uint64_t target, uint64_t class)
{
    return ((uintptr_t)node + (target << 16) + class) * 0x9e3779b97f4a7c15U >> 32;
}

HOT_INLINE struct spool_transfer *transfer_find(const struct transfer_table *table, const struct spool_node *node,
                                                uint64_t target, uint64_t class)
{
    /* A signal handler may enlarge the index here: an old mask is safe with a new index, not the reverse. */
    size_t mask = table->mask;
    IN_THIS_ORDER();
    struct spool_transfer **index = table->index;
    for (size_t at = transfer_home(node, target, class), left = mask; left > 0; at++, left--) {
        struct spool_transfer *record = index[at & mask];
        if (record == NULL || (record->node == node && record->target == target && record->class == class))
            return record;
    }
    return NULL;
}

/* The calling thread's record, made if need be; NULL if there is no room. */
struct spool_transfer *transfer_make(const struct spool_node *node, uint64_t target, uint64_t class);

/* Add to the figures of NODE, the counted node of any thread's library call, now or long ago; NULL does nothing. The
 * record is the calling thread's own, so no two threads write to one. */
HOT_INLINE void transfers_add(const struct spool_node *node, const struct transfer *transfer)
{
    if (node == NULL)
        return;
    uint64_t class = transfer_class(transfer->direction, transfer->bytes);
    struct spool_transfer *record = transfer_find(&LOAD(thread_current)->transfers, node, transfer->target, class);
    if (unlikely(record == NULL) && (record = transfer_make(node, transfer->target, class)) == NULL)
        return;
    record->calls += transfer->calls;
    record->messages += transfer->messages;
    record->errors += transfer->errors;
    record->bytes += transfer->bytes;
    record->ticks += transfer->ticks;
}

/* Zero the records of all threads. Inside the runtime only. */
void transfers_reset(void);

#endif
