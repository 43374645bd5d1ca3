/* Counts for call paths. A node with NODE_COUNTED always takes the probes' careful way, which reads the thread's
 * counters at each entry and exit and gives what they gained to the innermost such node. Nesting and recursion thus
 * need nothing more, and all other nodes pay nothing. Only the thread itself may call those that take a THREAD. */
#ifndef PAT_CORE_COUNTS_H
#define PAT_CORE_COUNTS_H

#include "libpat-c/core/thread.h"

/* Whether NODE, which has its place in the tree but is not yet added, is to be counted. */
bool counts_are_wanted(const struct spool_node *node);
/* Inside the runtime, for such a node once it is added. Without room, its counts go to the node around it. */
void counts_add_node(struct thread *thread, const struct spool_node *node);

/* Call when the top of the stack has changed, outside the timed part of the call of NODE that was entered or left;
 * the cost is taken out of its caller's time. Keeps errno, and may be interrupted by probes. */
void counts_pass(struct thread *thread, const struct spool_node *node);
/* Inside the runtime, after the execution profiler's switch has moved the stack. */
void counts_follow_switch(struct thread *thread, bool was_cleared);

/* Note how far the open calls of all threads have come, for a reader of the spool. Keeps errno. */
void counts_look(void);
/* The same now and then, for the watcher. */
void counts_watch(void);

#endif
