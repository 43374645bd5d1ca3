/* Using up processor time in a place where samples can be expected. */
#ifndef PAT_TEST_BURN_H
#define PAT_TEST_BURN_H

#include <time.h>

static inline double processor_time(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

struct burning {
    double at, end;
    long steps;
};

/* Reading the clock is a system call, in which perf events take no sample. So on any processor the spins between two
 * readings grow to a third of a millisecond or so, which leaves under 1% to the kernel. */
static inline int keeps_burning(struct burning *burning)
{
    double before = burning->at;
    burning->at = processor_time();
    if (burning->at - before < 2.5e-4 && burning->end - burning->at > 4 * (burning->at - before))
        burning->steps *= 2;
    return burning->at < burning->end;
}

static inline struct burning start_burning(double seconds)
{
    double at = processor_time();
    return (struct burning){at, at + seconds, 4000};
}

/* A macro, so that the time is the caller's own. */
#define BURN(seconds)                                                                                                  \
    for (struct burning burning = start_burning(seconds); keeps_burning(&burning);)                                    \
        for (volatile long step = 0; step < burning.steps; step++)

#endif
