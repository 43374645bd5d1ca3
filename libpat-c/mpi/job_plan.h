/* Who talks to whom when the ranks compare clocks and hand in data. Knows no MPI. */
#ifndef PAT_MPI_JOB_PLAN_H
#define PAT_MPI_JOB_PLAN_H

#include <stdint.h>

enum {
    NO_RANK = -1,
    BRANCHES = 2
};

/* What a rank says of itself. */
struct rank_card {
    uint64_t clock; /* its identity */
    uint32_t seat;  /* enum job_seat */
    int32_t rank;
};

/* A rank's place in a tree. */
struct family {
    int32_t parent, children[BRANCHES];
};

/* Ranks that measure nothing are in no tree. */
struct rank_plan {
    struct family hosts;    /* the lowest rank of each clock, with rank 0 at the top */
    struct family fellows;  /* the ranks of one clock, beneath that lowest one */
    struct family data;     /* the ranks that are apart, beneath those that share the run's folder */
    uint32_t apart, clocks; /* of the whole job */
};

/* Fill the COUNT PLANS, in the order of the ranks. CARDS come in that order, and are left in another. */
void job_plan(struct rank_card *cards, struct rank_plan *plans, int count);

#endif
