/* How a node used its processors, and what became of its samples. */
#ifndef PAT_MODEL_USAGE_H
#define PAT_MODEL_USAGE_H

#include "analyzers/model/model.h"

struct usage {
    double busy, system;                 /* processor seconds; the second is part of the first */
    double idle;                         /* what is left of each thread's wall time */
    double sample_period;                /* 0 without sampling */
    const char *sampler;                 /* "" if unknown */
    uint64_t samples, in_probes, misses; /* the second are not among the first */
    bool is_from_samples;                /* the profiler was switched: these are of its time, and SYSTEM is not known */
};

/* One for each of the model's nodes. The caller frees the list. */
struct usage *model_usage(const struct model *model);
struct usage usage_sum(const struct usage *usages, size_t count);

/* True if samples fell in the program or in instrumented code, and none of those has a line. */
bool model_lacks_lines(const struct model *model);

#endif
