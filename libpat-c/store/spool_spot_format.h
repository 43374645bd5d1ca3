/* The spool's blocks for call stacks, and for what was counted at them, as doc/spool-format.md specifies them. */
#ifndef PAT_STORE_SPOOL_SPOT_FORMAT_H
#define PAT_STORE_SPOOL_SPOT_FORMAT_H

#include "libpat-c/store/spool_sample_format.h"

enum spot_value {
    /* What had been gained since the sample before. */
    SPOT_MINOR_FAULTS,
    SPOT_MAJOR_FAULTS,
    SPOT_WAITS,
    SPOT_PREEMPTIONS,
    SPOT_HEAP_GROWTH,
    /* Of the blocks that were allocated here. */
    SPOT_ALLOCATIONS,
    SPOT_ALLOCATED_BYTES,
    SPOT_LIVE_BLOCKS,
    SPOT_LIVE_BYTES,
    SPOT_PEAK_BYTES, /* the live bytes at the heap's high-water mark, unless SPOT_PEAK is behind */
    SPOT_PEAK,       /* the number of that mark; if there is a later one, the live bytes have not changed since */
    SPOT_VALUES = 12
};

/* One frame of a call stack. The BLOCK_SPOTS, in their order, make one array of these, numbered from 0. Spot 0 is no
 * frame: it has the whole heap's SPOT_LIVE_BYTES, SPOT_PEAK_BYTES and SPOT_PEAK. */
struct spool_spot {
    const struct spool_node *node; /* these three are as in a sample */
    const struct spool_object *object;
    uint64_t address; /* for a call, that of its last byte */
    uint32_t task;
    uint32_t caller; /* an earlier spot, or 0 */
    uint64_t values[SPOT_VALUES];
    uint32_t next; /* scratch */
    uint32_t reserved;
};

_Static_assert(sizeof(struct spool_spot) == 136 && offsetof(struct spool_spot, values) == 32, "format 1");

#endif
