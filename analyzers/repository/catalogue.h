/* Questions to a repository. */
#ifndef PAT_REPOSITORY_CATALOGUE_H
#define PAT_REPOSITORY_CATALOGUE_H

#include "analyzers/repository/schema.h"

enum run_column {
    RUN_ID,
    RUN_APPLICATION,
    RUN_VERSION,
    RUN_EXPERIMENT,
    RUN_STARTED,
    RUN_RANKS,
    RUN_THREADS,
    RUN_ELAPSED,
    RUN_COMPLETE
};

/* The runs that FILTER matches, by application and then from the oldest. */
bool catalogue_runs(struct database *database, struct shelf filter, struct answer *runs);

/* Fail the database unless it has RUN. */
bool catalogue_require(struct database *database, int64_t run);

enum figure_column {
    FIGURE_LABEL,
    FIGURE_CALLS,
    FIGURE_TIME,
    FIGURE_INCL_TIME,
    FIGURE_ESTIMATED, /* 1: the time is; 2: the inclusive time is */
    FIGURE_BYTES,
    FIGURE_IO,
    FIGURE_DEPTH,  /* of a path */
    FIGURE_COUNTER /* none of these: see catalogue_counts() */
};

/* A run's call paths, each before those beneath it. */
bool catalogue_tree(struct database *database, int64_t run, struct answer *paths);
bool catalogue_region(struct database *database, int64_t run, int64_t region, struct answer *figures);

enum counter_column {
    COUNTER_NAME,
    COUNTER_DERIVED
};

/* A run's counters and rates; their ids are the numbers of the rows. */
bool catalogue_counters(struct database *database, int64_t run, struct answer *counters);

enum count_column {
    COUNT_VALUE, /* "" if it is not known */
    COUNT_ESTIMATED,
    COUNT_UNIT
};

#define WHOLE_TREE (-1)

/* A row for each row that catalogue_region() gives for REGION or, for WHOLE_TREE, that catalogue_tree() gives. */
bool catalogue_counts(struct database *database, int64_t run, int64_t region, int64_t counter, struct answer *counts);

enum loss_column {
    LOSS_CAUSE,
    LOSS_COUNT
};

/* What a run could not measure. A cause may have several rows. */
bool catalogue_losses(struct database *database, int64_t run, struct answer *losses);

#endif
