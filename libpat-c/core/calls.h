/* Entering and leaving a region in every case that the fast paths of probe.h decline. Any thread may call these. */
#ifndef PAT_CORE_CALLS_H
#define PAT_CORE_CALLS_H

#include "libpat-c/store/spool_format.h"

/* The parts of a spool_site, in the registers where a fast path already has them. */
void call_enter(uint64_t numbers, const char *name, const int32_t *kind, const char *file, uint64_t lengths);

/* Close the innermost open region called NAME, with any inside it; an empty name means the innermost of all. */
void call_leave(const char *name, uint32_t name_length, const int32_t *line_stop);
/* Close the innermost open call of FUNCTION, and without a warning those that longjmp() has left inside it. */
void call_leave_function(const void *function);

struct thread;
/* The time since the tick START went to PAT's own work, and not to the open call. */
void call_excuse(struct thread *thread, uint64_t start);

#endif
