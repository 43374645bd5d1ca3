/* Figures that add up over nodes: for each slice, a row for each entry that it has. web/slices.js sums them. */
#ifndef PAT_PAGE_SLICED_TABLE_H
#define PAT_PAGE_SLICED_TABLE_H

#include "analyzers/page/slices.h"

/* The rows of one table, so that all of them together keep a page under 20 MB. */
enum {
    ROW_BUDGET = 250000
};

/* A column that is 0 throughout is left out. */
struct sliced_row {
    double time, incl_time, calls, samples, bytes, errors, read, written, nodes;
    double least, most, most_pe; /* of TIME over the slice's nodes; kept only where a slice has several */
    double flags;                /* of enum row_flag */
};

enum row_flag {
    ROW_TIME_ESTIMATED = 1,
    ROW_INCL_TIME_ESTIMATED = 2,
    ROW_MEASURED = 4
};

/* A zeroed one is empty. */
struct sliced_table {
    number_list ends, entries;
    ARRAY(struct sliced_row) rows;
};

void sliced_add(struct sliced_table *table, size_t entry, struct sliced_row row);
void sliced_end_slice(struct sliced_table *table);
/* Put TABLE, and free it. HAS_SPREAD keeps least, most and most_pe. */
void sliced_finish(struct sliced_table *table, struct section *section, const char *key, bool has_spread);

#endif
