/* All that the run tells of one routine. */
#ifndef PAT_TEXT_ROUTINE_H
#define PAT_TEXT_ROUTINE_H

#include "analyzers/model/model.h"

#include <stdio.h>

/* The figures of REGION within SCOPE by node and thread, then its callers, callees and call paths: up to 20 of each,
 * or TOP if that is more. */
void print_routine(FILE *out, const struct model *model, struct scope scope, uint32_t region, size_t top);

#endif
