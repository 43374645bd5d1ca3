/* Leaving single regions out of the profile, for a time. Their calls go to muted nodes, so their time stays with the
 * caller. A node that does not fit the present rules is parked: no probe finds it until they change again. */
#ifndef PAT_CORE_SUPPRESSION_H
#define PAT_CORE_SUPPRESSION_H

#include "libpat-c/core/profilers.h"
#include "libpat-c/core/thread.h"

extern INTERNAL uint32_t suppression_changes;

/* Outside the runtime. They return whether it was recorded before. */
bool suppression_of_function(const void *function, enum wish wish);
bool suppression_of_name(const char *name, enum wish wish);

/* Inside it: the flags for a new node of REGION; and making the caller's own nodes fit the rules. */
uint16_t suppression_flags(const struct spool_region *region);
void suppression_follow(struct thread *thread);

/* Put PAT_RT_FUNCTION_LIMITS and PAT_RT_RECORD_SSP into the spool, whose readers apply them. */
void suppression_start(void);

#endif
