/* The last pass over a procedure's steps. */
#ifndef PAT_FADAPT_STEPS_H
#define PAT_FADAPT_STEPS_H

#include "fadapt/plan/planner.h"

/* Put the steps from FIRST on in order, without those of dropped regions, and add what they need: the probes'
 * interface, and END DO for a labelled loop whose last statement has grown. */
void steps_finish(struct planner *planner, size_t first);
void steps_sort(struct plan *plan, size_t first);

#endif
