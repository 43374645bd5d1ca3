/* Building the table of counts of a run. */
#ifndef PAT_STORE_COUNTS_H
#define PAT_STORE_COUNTS_H

#include "libpat-c/store/run.h"

/* The row of the counter NAME, which is added if it is new. */
uint32_t run_counter_row(struct run *run, const char *name, const char *unit);
/* Sort the counts from the row FIRST on, and sum those of one thread, path and counter. */
void run_merge_counts(struct run *run, size_t first);

#endif
