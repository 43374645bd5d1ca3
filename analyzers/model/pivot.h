/* A run's figures, summed for each combination of a query's keys. */
#ifndef PAT_MODEL_PIVOT_H
#define PAT_MODEL_PIVOT_H

#include "analyzers/model/cells.h"
#include "rif/base/text.h"

struct figures {
    uint64_t calls;
    double time;
    double incl_time; /* each path's own time counts once for each combination that it or a path above it has */
    bool time_is_estimated, incl_time_is_estimated;
    bool has_workers; /* the inclusive time holds that of threads which did not make its calls */
    bool is_measured; /* false where worker threads only continue their master's path */
};

struct pivot_row {
    uint32_t cell, pe, thread; /* the last two are 0 unless they are keys */
    struct figures figures;
};

struct pivot {
    const struct model *model;
    struct query query;
    struct cells cells;
    ARRAY(struct pivot_row) rows;
    struct figures total; /* of the whole scope */
};

/* Prepare for QUERY; there are no rows yet. MODEL must outlive the pivot. */
void pivot_start(struct pivot *pivot, const struct model *model, const struct query *query);
/* Replace the rows with those of SCOPE, sorted key by key: numbers ascending, a call tree from the top down, names by
 * the query's sort. If FIRST_NAME is not NULL, only the rows that have that name as their first key. */
void pivot_sum(struct pivot *pivot, struct scope scope, const char *first_name);
void pivot_free(struct pivot *pivot);

/* A number that stands for the row's value of the query's KEYth key; for pe and thread, the value itself. */
uint32_t pivot_value(const struct pivot *pivot, const struct pivot_row *row, size_t key);
/* The value of a key that is no number; of a call path, its last name. */
const char *pivot_name(const struct pivot *pivot, const struct pivot_row *row, size_t key);
/* Append the value as users read it. */
void pivot_spell(const struct pivot *pivot, const struct pivot_row *row, size_t key, struct text *text);
/* How many regions stand above the last of a calltree key's path. */
size_t pivot_depth(const struct pivot *pivot, const struct pivot_row *row, size_t key);

/* Counts above 2^53 lose digits here; print them from FIGURES. */
double pivot_datum(const struct pivot *pivot, const struct figures *figures, enum datum_kind datum);
/* False for a row that would hold only zeros, since it has an inclusive time alone and the query asks for none. */
bool pivot_has_data(const struct pivot *pivot, const struct pivot_row *row);

void figures_add(struct figures *sum, const struct figures *part);

#endif
