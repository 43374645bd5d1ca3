/* What spool_times.c and spool_witnesses.c keep for each path. */
#ifndef PAT_STORE_SPOOL_ACCOUNTS_H
#define PAT_STORE_SPOOL_ACCOUNTS_H

#include "libpat-c/store/spool_times.h"

/* Times here are gross: a path's calls from start to end, with its callees and their probes, without its own probes. */
struct account {
    double gross;
    double least;     /* the part of GROSS that was measured, here or beneath */
    double probes;    /* what its own probes added to its caller */
    double seen;      /* by the watcher, here and beneath */
    double computed;  /* by the samples, here and beneath */
    double reentered; /* the gross time of the calls that recursion led back here */
    double callee_least, callee_guessed, callee_probes;
    double trust; /* the share of its callees' guessed time for which there is room */
};

static inline bool is_anchor(const struct path_time *path)
{
    return path->parent == RUN_NONE;
}

static inline double scaled(double cost)
{
    return cost / SPOOL_COST_SCALE;
}

/* Correct the probes' cost and the estimates in ACCOUNTS by what the samples and the watcher found. */
void witnesses_hear(struct path_time *paths, struct account *accounts, size_t count, const struct spool_costs *costs,
                    struct witnesses witnesses);

#endif
