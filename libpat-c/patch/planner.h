/* Asking pat_patch_plan, which keeps libelf, libdw and Capstone out of the measured process. */
#ifndef PAT_PATCH_PLANNER_H
#define PAT_PATCH_PLANNER_H

#include "libpat-c/patch/plan.h"

#include <stdbool.h>

/* The whole plan for this program and the functions in PAT_RT_TRACE_FUNCTIONS, in writable memory that stays; or NULL.
 * Unless IS_QUIET, the planner names on standard error what it skips. */
struct plan_head *planner_ask(const char *build_id, bool is_quiet);

#endif
