/* Regions for the constructs of OpenMP, and none where OpenMP or OpenACC forbids a call. */
#ifndef PAT_FADAPT_OPENMP_H
#define PAT_FADAPT_OPENMP_H

#include "fadapt/plan/walk.h"

void walk_directive(struct planner *planner, const struct node *node, struct context context);

#endif
