/* Which routines of a run cost more to measure than they are worth. */
#ifndef PAT_FADAPT_JUDGE_H
#define PAT_FADAPT_JUDGE_H

#include "fadapt/use/routines.h"

/* Add RUN's routines to ROUTINES, and mark those that it shows to be costly or needed. */
void judge_run(const struct run *run, struct routines *routines);

#endif
