/* What a run's nodes spent on MPI and I/O: by activity, by routine, by pair of ranks and by file. Times are seconds. */
#ifndef PAT_MODEL_TRAFFIC_H
#define PAT_MODEL_TRAFFIC_H

#include "analyzers/model/model.h"

enum activity {
    ACTIVITY_CALCULATION,
    ACTIVITY_COMMUNICATION,
    ACTIVITY_IO,
    ACTIVITY_SYSTEM,
    ACTIVITY_COUNT
};

enum {
    SIZE_BINS = 65 /* one for each bit length */
};

/* A figure over the nodes that were summed. A node that lacks it counts as 0. */
struct node_range {
    double sum, least, most;
    uint32_t most_pe;
    size_t nodes; /* that have it */
};

/* The wall time of a node, as its initial thread spent it. Whatever is no call of MPI or I/O is calculation. */
struct node_time {
    uint32_t pe;
    double elapsed;                 /* the sum of OF: the wall time, less the probes' */
    double of[ACTIVITY_COUNT];      /* in the initial thread */
    double workers[ACTIVITY_COUNT]; /* summed over the other threads, without their calculation */
};

struct traffic_routine {
    const char *name;
    enum activity activity;
    uint64_t calls, errors, bytes;
    struct node_range time, node_calls; /* each node's are summed over its threads */
    uint64_t bins[SIZE_BINS];           /* messages, or calls of I/O, by the bit length of their size */
};

/* Point-to-point and one-sided data. */
struct traffic_pair {
    uint32_t from, to;
    uint64_t messages, bytes; /* as the sender counted them */
    uint64_t received;        /* bytes, as the receiver did */
};

struct traffic_file {
    const char *name;
    uint64_t calls, errors, read, written;
    double time;
    size_t nodes;
    uint32_t last_pe;
};

/* What all sums over one model share. */
struct traffic_index {
    const struct model *model;
    uint8_t *activity_of_path;
    uint32_t *label_of_path;                  /* RUN_NONE unless the path ends in a library's routine */
    uint32_t *routine_of_label, *file_of_row; /* scratch */
};

struct traffic {
    ARRAY(struct node_time) nodes; /* in the order given */
    struct node_range elapsed, of[ACTIVITY_COUNT];
    double workers[ACTIVITY_COUNT];
    ARRAY(struct traffic_routine) routines; /* the most time first */
    ARRAY(struct traffic_pair) pairs;       /* by sender, then receiver */
    ARRAY(struct traffic_file) files;       /* the most time first */
    uint64_t collective_bytes;              /* which have no pair */
};

/* MODEL must outlive the index, and the sums. */
void traffic_index_build(struct traffic_index *index, const struct model *model);
void traffic_index_free(struct traffic_index *index);

/* Sum COUNT of the model's NODES, in time linear in their rows. */
void traffic_sum(struct traffic *traffic, struct traffic_index *index, const struct node *nodes, size_t count);
void traffic_free(struct traffic *traffic);

/* NULL if nothing passed between the two. */
const struct traffic_pair *traffic_pair(const struct traffic *traffic, uint32_t from, uint32_t to);

static inline double traffic_mean(const struct traffic *traffic, const struct node_range *range)
{
    return traffic->nodes.count > 0 ? range->sum / (double)traffic->nodes.count : 0;
}

const char *activity_name(enum activity activity);

#endif
