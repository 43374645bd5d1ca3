/* Which regions of two runs are the same piece of a program, though it was edited in between: lines may have moved, so
 * that SOLVE_par_42 is now SOLVE_par_45, and procedures may lie in other files or modules. */
#ifndef PAT_MODEL_MATCH_H
#define PAT_MODEL_MATCH_H

#include "libpat-c/store/run.h"

/* For each region of AFTER, its row in BEFORE, or RUN_NONE if it is new. Two regions have one match only if they are
 * the same piece of source. It reads the runs' regions, and their paths and profiles if they have any. The caller frees
 * the list. */
uint32_t *match_regions(const struct run *before, const struct run *after);

/* The length of the region's name without the line number that fadapt put at its end: 9 for SOLVE_par_42. */
size_t region_stem_length(const struct run_region *region);

#endif
