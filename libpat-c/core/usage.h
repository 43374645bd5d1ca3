/* What the kernel has counted for a thread. Values are indexed by enum spool_counter. Safe in a signal handler. */
#ifndef PAT_CORE_USAGE_H
#define PAT_CORE_USAGE_H

#include "libpat-c/store/spool_count_format.h"

#include <sys/types.h>

/* The kernel's number for the calling thread. */
pid_t usage_thread(void);

/* Of the calling thread. Keeps errno. */
void usage_read(uint64_t *values);

/* Of another thread of this process. These leave alone what they cannot learn. */
void usage_see_times(pid_t thread, uint64_t *values);
void usage_see_faults(pid_t thread, uint64_t *values);

/* Of all threads together: a cheap way to tell that usage_see_faults() would find nothing new. */
uint64_t usage_all_faults(void);

#endif
