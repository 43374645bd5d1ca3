/* Regions for OpenMP's teams of threads, and none where OpenMP or OpenACC forbids a call. */
#ifndef PAT_FADAPT_OPENMP_H
#define PAT_FADAPT_OPENMP_H

#include "fadapt/plan/walk.h"

/* Any directive: one that starts no team is passed on to construct.h. */
void walk_directive(struct planner *planner, const struct node *node, struct context context);

#endif
