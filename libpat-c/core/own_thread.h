/* Threads of the runtime itself. They take no signal, and keep no copy of the program's THREADPRIVATE data. */
#ifndef PAT_CORE_OWN_THREAD_H
#define PAT_CORE_OWN_THREAD_H

#include "libpat-c/core/clock.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>
#include <time.h>

struct own_thread {
    const char *name;
    void (*work)(void); /* to return soon after WANTED has become false */

    bool wanted;
    uint32_t woken; /* a futex */
    pthread_t handle;
    pid_t id;
    size_t stack_size;
    uint64_t naps, booked; /* its processor time that is in the upkeep already */
};

/* False sets errno. */
bool own_thread_start(struct own_thread *thread);
/* Wait for its end, if it was started. */
void own_thread_stop(struct own_thread *thread);

/* For the thread itself: sleep until it is woken, or for NANOSECONDS at most. False if it is no longer wanted. */
bool own_thread_nap(struct own_thread *thread, uint64_t nanoseconds);
/* End its present nap, or else its next. Safe in a signal handler, but may change errno. */
void own_thread_wake(struct own_thread *thread);

static inline struct timespec timespec_of(uint64_t nanoseconds)
{
    return (struct timespec){(time_t)(nanoseconds / NANOSECONDS_A_SECOND), (long)(nanoseconds % NANOSECONDS_A_SECOND)};
}

#endif
