/* Samples in xtool's tables. */
#ifndef PAT_TEXT_SAMPLE_CELLS_H
#define PAT_TEXT_SAMPLE_CELLS_H

#include "analyzers/text/figures.h"

#define HOW_TO_GET_LINES "The code has no line information: compile it with -g, and do not strip it."

/* Let QUERY gather samples, if the run has any. */
void query_add_samples(struct query *query, const struct model *model);

/* A column and its cell, as "952 +/- 40", for a pivot that gathers samples; else nothing. */
void table_samples_column(struct table *table, const struct pivot *pivot);
void table_samples_cell(struct table *table, const struct pivot *pivot, const struct figures *figures);

#endif
