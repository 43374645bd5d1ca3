/* The blocks of a spool that hold counts for call paths, as doc/spool-format.md specifies them. */
#ifndef PAT_STORE_SPOOL_COUNT_FORMAT_H
#define PAT_STORE_SPOOL_COUNT_FORMAT_H

#include "libpat-c/store/spool_format.h"

/* Each only grows while a thread lives. Add to the end. */
enum spool_counter {
    COUNTER_USER_TIME, /* microseconds */
    COUNTER_SYSTEM_TIME,
    COUNTER_MAJOR_FAULTS,
    COUNTER_MINOR_FAULTS,
    COUNTER_COUNT
};

/* A BLOCK_COUNTS: what the counters gained while NODE was the innermost of its thread that has such a block. */
struct spool_counts {
    const struct spool_node *node;
    uint64_t readings; /* each has put its own cost into the times */
    uint64_t values[COUNTER_COUNT];
};

/* A BLOCK_METER: a thread's counters. */
struct spool_meter {
    struct spool_counts *open; /* is owed what SEEN has over READ; may be NULL */
    uint64_t reading_ticks;    /* the least that a reading took */
    struct {
        uint64_t read; /* by the thread, at its last counted entry or exit */
        uint64_t seen; /* from outside */
    } of[COUNTER_COUNT];
};

_Static_assert(offsetof(struct spool_counts, values) == 16 && offsetof(struct spool_meter, of) == 16, "format 1");

#endif
