/* A thread's side of the execution profiler's switch. While that is off, the thread works in a twin of its call tree,
 * whose nodes are muted. A switch moves its open calls from one tree to the other, so paths stay right and the probes
 * never ask whether they should count. Only the thread itself may call these. */
#ifndef PAT_CORE_TWINS_H
#define PAT_CORE_TWINS_H

#include "libpat-c/core/profilers.h"
#include "libpat-c/core/suppression.h"
#include "libpat-c/core/thread.h"

HOT_INLINE bool twins_are_behind(const struct thread *thread)
{
    return thread->stored.watch != LOAD(switch_of(PROFILER_EXECUTION)->watch) ||
           thread->suppression_changes != LOAD(suppression_changes);
}

/* Inside the runtime: apply the switches that THREAD has missed, each as of its own tick. Inside a library call it
 * stays behind. */
void twins_follow_switches(struct thread *thread);

/* Outside the runtime, after a library call. The call counts whole where it began, so the switches that fell inside it
 * take effect now. */
void twins_after_library_call(struct thread *thread);

/* Outside the runtime: keep the calling thread in its muted tree whatever the switch, or let it follow that again.
 * Returns whether it followed before. */
bool twins_record_thread(enum wish wish);

#endif
