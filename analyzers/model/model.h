/* A run, ready for questions. Every command takes its figures from here and from pivot.h, so none can disagree. */
#ifndef PAT_MODEL_MODEL_H
#define PAT_MODEL_MODEL_H

#include "analyzers/model/labels.h"

struct model_thread {
    uint32_t pe, number;
    uint32_t row;                      /* in the run's threads */
    size_t first_profile, end_profile; /* its rows of the run's profile */
};

/* The threads that a question is about, sorted by pe and number: the whole run's, or one node's. */
struct scope {
    const struct model_thread *threads;
    size_t thread_count;
};

/* A process as users see it: an MPI rank, or 0. */
struct node {
    uint32_t pe;
    double elapsed; /* seconds of wall time */
    struct scope scope;
};

struct model {
    char *path;
    struct run run;
    struct labels labels;
    struct model_thread *threads;
    struct scope everything;
    ARRAY(struct node) nodes; /* sorted by pe; never empty */
    int64_t start;            /* of the first process, in nanoseconds since 1970 */
    double elapsed;           /* wall time of the process that ran longest */
};

/* Sums over a scope. */
struct totals {
    uint64_t calls;
    double time, overhead; /* seconds in regions; in probes, which TIME leaves out */
};

/* Fill the zeroed MODEL from a result or spool. False: an error was reported. The caller frees MODEL either way. */
bool model_load(struct model *model, const char *path);
void model_free(struct model *model);

/* NULL if the run has no such node. */
const struct node *model_node(const struct model *model, uint32_t pe);
struct totals model_totals(const struct model *model, struct scope scope);

#endif
