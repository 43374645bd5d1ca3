/* User regions that a program opens by a label alone. Any thread may call these, from outside the runtime. */
#ifndef PAT_CORE_BY_HAND_H
#define PAT_CORE_BY_HAND_H

#include "libpat-c/store/spool_format.h"

/* The region that was opened, or NULL if nothing is measured. */
const struct spool_region *by_hand_open(const char *label);
/* The calling thread's innermost open one, or NULL. */
const struct spool_region *by_hand_innermost(void);
/* NULL counts as an end without a start. */
void by_hand_close(const struct spool_region *region);

#endif
