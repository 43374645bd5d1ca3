/* One line of a timeline: spans that follow each other in time, of which the narrow ones can be folded together. */
#ifndef PAT_MODEL_LANE_H
#define PAT_MODEL_LANE_H

#include "rif/base/array.h"

#include <stdbool.h>
#include <stdint.h>

/* One call, toggle or event; or a fold of several, each shorter than the grain. */
struct span {
    int64_t start, end; /* nanoseconds */
    int64_t value;      /* of a fold, how many it holds; of an event, its datum */
    uint32_t name;      /* of a fold, the name that took the most time, or that most events have */
    uint8_t filled;     /* the percentage of a fold's length that its spans cover */
    uint8_t share;      /* the percentage of that which is NAME's */
    bool is_fold;
    bool is_cut; /* it began earlier or ended later than the log or the window shows */
};

struct lane_share {
    uint32_t name;
    int64_t weight;
};

/* A zeroed one is empty. Each fold keeps the time of all its names, so folding folds again loses no dominant name. */
struct lane_draft {
    ARRAY(struct span) spans; /* a fold's name is, for now, its number of shares */
    ARRAY(struct lane_share) shares;
};

/* GRAIN is 0, which folds nothing, or a power of two. Spans shorter than it that start in one multiple of it fold. */
void lane_add(struct lane_draft *lane, const struct span *span, int64_t grain);
/* Fold anew, with a greater GRAIN. */
void lane_coarsen(struct lane_draft *lane, int64_t grain);
/* Name the folds. Only the spans may be used afterwards. */
void lane_finish(struct lane_draft *lane);
void lane_free(struct lane_draft *lane);

#endif
