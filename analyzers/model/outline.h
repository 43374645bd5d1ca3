/* A pivot with its subtotals. Each is a pivot of its own, by fewer keys, since inclusive times and the spread over
 * ranks do not add up. */
#ifndef PAT_MODEL_OUTLINE_H
#define PAT_MODEL_OUTLINE_H

#include "analyzers/model/pivot.h"

struct outline_level {
    const struct pivot *pivot;
    size_t first_key;              /* of its column */
    struct intern parents;         /* the values of the keys before that */
    ARRAY(struct row_span) groups; /* the rows of each parent */
};

/* A level for each column of keys. */
struct outline {
    struct outline_level levels[QUERY_LIMIT];
    size_t level_count;
    struct pivot *subtotals;
};

/* PIVOT has its rows, and must outlive the outline. */
void outline_build(struct outline *outline, const struct pivot *pivot);
void outline_free(struct outline *outline);

/* The rows of LEVEL under PARENT, a row of the level before; NULL for level 0. */
struct row_span outline_rows(const struct outline *outline, size_t level, const struct pivot_row *parent);

#endif
