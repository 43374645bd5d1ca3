/* Entering and leaving a region in every case that the fast paths of probe.h decline. Any thread may call these. */
#ifndef PAT_CORE_CALLS_H
#define PAT_CORE_CALLS_H

#include "libpat-c/store/spool_format.h"

void call_enter(const struct spool_site *site, int kind);

/* Close the innermost open region called NAME, with any inside it; an empty name means the innermost of all. */
void call_leave(const char *name, uint32_t name_length, const int32_t *line_stop);

#endif
