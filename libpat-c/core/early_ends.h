/* The regions that this thread last closed for want of their end calls. Where regions overlap, those calls still come,
 * and are no second mistake. */
#ifndef PAT_CORE_EARLY_ENDS_H
#define PAT_CORE_EARLY_ENDS_H

#include "libpat-c/store/spool_format.h"

#include <stdbool.h>

typedef bool region_test(const struct spool_region *region, const void *wanted);

void early_end_note(const struct spool_region *region);
/* Forget one of them that FITS. False if there is none. */
bool early_end_claim(region_test *fits, const void *wanted);

#endif
