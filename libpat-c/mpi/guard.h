/* A lock that costs nothing unless several threads may be inside MPI at once. Never call MPI while holding one that a
 * callback of MPI's may take. */
#ifndef PAT_MPI_GUARD_H
#define PAT_MPI_GUARD_H

#include "libpat-c/core/compiler.h"

#include <pthread.h>
#include <stdbool.h>

/* MPI_THREAD_MULTIPLE is in force. */
extern INTERNAL bool threads_may_overlap;

HOT_INLINE void guard_enter(pthread_mutex_t *guard)
{
    if (threads_may_overlap)
        pthread_mutex_lock(guard);
}

HOT_INLINE void guard_leave(pthread_mutex_t *guard)
{
    if (threads_may_overlap)
        pthread_mutex_unlock(guard);
}

/* Returns the sum. */
HOT_INLINE int guarded_add(int *count, int change)
{
    return threads_may_overlap ? __atomic_add_fetch(count, change, __ATOMIC_ACQ_REL) : (*count += change);
}

#endif
