/* Using up processor time in a place where samples can be expected. */
#ifndef PAT_TEST_BURN_H
#define PAT_TEST_BURN_H

#include <time.h>

static inline double seconds_of(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static inline double processor_time(void)
{
    return seconds_of(CLOCK_THREAD_CPUTIME_ID);
}

struct burning {
    double end;   /* in processor time */
    double check; /* the wall time before which that cannot come */
    long steps;
};

static inline struct burning start_burning(double seconds)
{
    return (struct burning){processor_time() + seconds, 0, 0};
}

/* Reads the processor time only a few times. That is a system call, in which perf events take no sample. It also lets
 * the kernel switch threads between two ticks, so that on a crowded processor no timer may fire for 70 ms. */
static inline int keeps_burning(struct burning *burning)
{
    double wall = seconds_of(CLOCK_MONOTONIC);
    if (wall >= burning->check)
        burning->check = wall + (burning->end - processor_time());
    double left = burning->check - wall;
    burning->steps = 1000 + (long)(1e8 * (left < 0.01 ? left : 0.01));
    return left > 0;
}

/* Repeats the statement after it for so much processor time. */
#define REPEAT_FOR(seconds) for (struct burning burning = start_burning(seconds); keeps_burning(&burning);)

/* A macro, so that the time is the caller's own. */
#define BURN(seconds) REPEAT_FOR(seconds) for (volatile long step = 0; step < burning.steps; step++)

#endif
