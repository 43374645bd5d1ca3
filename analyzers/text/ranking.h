/* Routines ranked by their own time: the table of xtool and of the default report. */
#ifndef PAT_TEXT_RANKING_H
#define PAT_TEXT_RANKING_H

#include "analyzers/model/pivot.h"

#include <stdio.h>

/* A pivot for print_ranked(). */
void ranking_start(struct pivot *pivot, const struct model *model, bool with_samples);
/* The TOP routines of SCOPE, then those that only the samples saw. True if it marked an estimate. */
bool print_ranked(FILE *out, struct pivot *pivot, struct scope scope, size_t top);

#endif
