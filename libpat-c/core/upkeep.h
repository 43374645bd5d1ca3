/* Adding up what the runtime costs outside the probes: its start, its own threads and the taking of samples. */
#ifndef PAT_CORE_UPKEEP_H
#define PAT_CORE_UPKEEP_H

#include "libpat-c/core/clock.h"
#include "libpat-c/store/spool_writer.h"

/* Book what CLOCK has gained since it read SINCE nanoseconds, and return its reading. Safe in a signal handler. */
static inline uint64_t upkeep_add(clockid_t clock, uint64_t since)
{
    uint64_t now = clock_nanoseconds_of(clock);
    if (spool_header != NULL)
        __atomic_fetch_add(&spool_header->upkeep, now - since, __ATOMIC_RELAXED);
    return now;
}

#endif
