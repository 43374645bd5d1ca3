/* Sums for a slice: the threads that agree in the keys run, pe and thread. Its work is linear in their rows, however
 * many other sites the run has. */
#ifndef PAT_MODEL_TALLY_H
#define PAT_MODEL_TALLY_H

#include "analyzers/model/pivot.h"

struct site_tally {
    double incl_time;
    uint64_t incl_samples;
    bool is_listed, is_measured, is_estimated, has_workers;
};

struct cell_tally {
    struct figures figures; /* RANKS counts those that had any time */
    double rank_time;       /* of the rank that was met last */
    uint32_t pe;            /* that rank plus one */
    bool is_listed;
};

struct tally {
    struct pivot *pivot;
    struct site_tally *of_site;
    struct cell_tally *of_cell;
    size_t counters;                          /* how many of them the query reads: none or all */
    double *counts;                           /* so many for each cell */
    double *of_node;                          /* each rank's time, over all slices */
    const struct model_thread **last_visitor; /* of each path */
    ARRAY(uint32_t) sites;                    /* with all that stand above them; a parent precedes its children */
    ARRAY(uint32_t) cells;
    uint32_t pe; /* of the thread that is being added; a slice's threads must come rank by rank */
    double thread_time;
};

void tally_start(struct tally *tally, struct pivot *pivot);
void tally_free(struct tally *tally);

__attribute__((cold)) void tally_list(struct tally *tally, uint32_t site);
void tally_next_rank(struct cell_tally *cell, uint32_t pe);

/* The figures of the cell of SITE, for adding anything but time and samples. */
static inline struct cell_tally *tally_at(struct tally *tally, uint32_t site)
{
    if (!tally->of_site[site].is_listed)
        tally_list(tally, site);
    return &tally->of_cell[tally->pivot->cells.of_site[site]];
}

static inline struct figures *tally_time(struct tally *tally, uint32_t site, double time)
{
    struct cell_tally *cell = tally_at(tally, site);
    if (cell->pe != tally->pe + 1)
        tally_next_rank(cell, tally->pe);
    cell->rank_time += time;
    cell->figures.time += time;
    tally->of_site[site].incl_time += time;
    tally->thread_time += time;
    return &cell->figures;
}

void tally_samples(struct tally *tally, uint32_t site, uint64_t count);
void tally_count(struct tally *tally, uint32_t site, uint32_t counter, double value);

/* End the slice, which spans RANKS ranks: append its rows to the pivot's, with the keys of PLACE, and add them to the
 * total. FIRST_NAME is as for pivot_sum(). */
void tally_end_slice(struct tally *tally, struct pivot_row place, uint32_t ranks, const char *first_name);
/* After the last slice of SCOPE. */
void tally_end(struct tally *tally, struct scope scope);

#endif
