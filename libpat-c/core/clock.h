/* The clock counts ticks: of the processor's counter where that is steady, else nanoseconds. */
#ifndef PAT_CORE_CLOCK_H
#define PAT_CORE_CLOCK_H

#include "libpat-c/core/compiler.h"
#include "libpat-c/store/spool_format.h"

#include <stdbool.h>
#include <time.h>

enum {
    NANOSECONDS_A_SECOND = 1000000000
};

extern INTERNAL bool clock_uses_counter;

HOT_INLINE uint64_t clock_counter(void)
{
#if defined(__x86_64__)
    return __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
    uint64_t ticks;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
#else
    return 0;
#endif
}

/* A fault that PAT_RT_CLOCK_SKEW puts into the clock, to try out the alignment of hosts. */
struct clock_skew {
    int64_t offset; /* nanoseconds */
    int64_t drift;  /* parts in a million */
};

extern INTERNAL struct clock_skew clock_skew;

uint64_t clock_nanoseconds(void);
uint64_t clock_nanoseconds_of(clockid_t clock);

HOT_INLINE uint64_t clock_now(void)
{
    return likely(clock_uses_counter) ? clock_counter() : clock_nanoseconds();
}

/* The same, once all earlier instructions are done. The processor runs some 50 ns ahead of a chain of arithmetic, so a
 * plain reading leaves the end of a routine to whatever follows it. */
HOT_INLINE uint64_t clock_settled(void)
{
#if defined(__x86_64__)
    __asm__ volatile("lfence" ::: "memory");
#elif defined(__aarch64__)
    __asm__ volatile("isb" ::: "memory");
#endif
    return clock_now();
}

/* Choose the clock, and note it and the run's start in HEADER. */
void clock_start(struct spool_header *header, bool system_only);
/* Note in HEADER that the process lives, and the length of a tick as it now appears. Returns the present tick. */
uint64_t clock_mark(struct spool_header *header);

#endif
