/* What the reports on several runs have in common. */
#ifndef PAT_TEXT_COMPARED_H
#define PAT_TEXT_COMPARED_H

#include "analyzers/model/compare.h"
#include "analyzers/text/table.h"

enum {
    MOST_REGIONS = 20 /* in a table, unless a threshold is given */
};

/* A cell with a region's time in one run, or a dash if it was not there. */
void add_appearance_time(struct table *table, const struct appearance *appearance);
/* Say how many regions a table left out, if any; IS_ALL if it thus had no row. */
void print_unlisted_count(FILE *out, size_t count, bool is_all);
void print_comparison_notes(FILE *out, const struct comparison *comparison, bool has_estimates);

#endif
