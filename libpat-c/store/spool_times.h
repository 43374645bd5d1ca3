/* From what the probes recorded to each path's own time: completing estimates, holding them to what was measured
 * around them, and taking out the cost of the probes. All times are in ticks. */
#ifndef PAT_STORE_SPOOL_TIMES_H
#define PAT_STORE_SPOOL_TIMES_H

#include "libpat-c/store/run.h"
#include "libpat-c/store/spool_format.h"

struct path_time {
    /* Given. A node comes after its parent and its scope. */
    const struct spool_node *node;
    uint32_t parent, scope; /* RUN_NONE as the parent of an anchor */
    uint32_t region;        /* a number below the count of nodes, the same for all nodes of a region */
    uint64_t open_calls;    /* the timed calls that are still open, */
    double open_ticks;      /* and their time so far */
    double seen_ticks;      /* for which the watcher found it innermost */
    double sample_ticks;    /* what the samples stand for that fell here, outside the probes, */
    double probe_ticks;     /* and in them */
    bool is_library_call;

    /* Found. A step of recursion has no time of its own: its scope has it. */
    double own, overhead;
    uint32_t flags; /* enum run_profile_flag */
};

struct witnesses {
    double sighting, period; /* the usual ticks between two of the watcher's looks, and between two samples */
    bool samples_are_whole;  /* they cover the run's processor time, so that a lack of them means something too */
};

/* What PATH's probes cost, by the calibration. */
double times_probe_cost(const struct path_time *path, const struct spool_costs *costs);
void times_settle(struct path_time *paths, size_t count, const struct spool_costs *costs, struct witnesses witnesses);

#endif
