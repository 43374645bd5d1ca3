/* Keeping the call tree finite under recursion.
 *
 * Reports show a region at most twice on a path, and count deeper calls in its second appearance. The tree steps back
 * there too, but only if the shorter path holds every region that is really open; otherwise a region would lose the
 * time of its callees. Until then the path grows, and only the report folds it. */
#ifndef PAT_CORE_RECURSION_H
#define PAT_CORE_RECURSION_H

#include "libpat-c/core/thread.h"

/* Set SCOPE, SHOWN and DISTINCT of NODE, which has its parent and region and is about to be added. */
void recursion_place(struct thread *thread, struct spool_node *node);

#endif
