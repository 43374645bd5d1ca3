/* Sending the other threads from the probes' fast paths to the runtime's door, where they learn what has changed. The
 * fast paths pay nothing for this. */
#ifndef PAT_CORE_RECALL_H
#define PAT_CORE_RECALL_H

#include "libpat-c/core/thread.h"

/* For the calling thread, when it gets its record and when it ends. */
void recall_enlist(void);
void recall_discharge(void);

/* Call after storing the change. */
void recall_other_threads(void);

extern INTERNAL uint32_t recall_enlisted;

/* Let the calling thread use the fast paths. It must then look for changes, whose recall this may have overwritten. */
HOT_INLINE void recall_release(struct thread *thread)
{
    STORE(thread_current, thread);
    if (LOAD(recall_enlisted) > 1)
        __atomic_thread_fence(__ATOMIC_SEQ_CST);
    IN_THIS_ORDER();
}

#endif
