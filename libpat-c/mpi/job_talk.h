/* PAT's own messages, on a communicator of its own. Waiting gives the processor away, since MPI's busy waiting takes
 * whole time slices for each step when there are more ranks than cores. */
#ifndef PAT_MPI_JOB_TALK_H
#define PAT_MPI_JOB_TALK_H

#include "libpat-c/mpi/job_plan.h"

#include <stddef.h>
#include <stdint.h>

/* Collective over the world. It warns if some ranks seem not to take part. */
void talk_open(void);
void talk_close(void);

/* Before closing, in a job on several hosts: let the other ranks finish with their last messages too. */
void talk_fall_silent(void);

/* Returns when RANK has begun to receive, so that nothing piles up there. */
void talk_send(int rank, const void *bytes, size_t size);
void talk_receive(int rank, void *bytes, size_t room);
/* A small message and then RANK's, with as little delay as can be. Either may be NULL. */
void talk_exchange(int rank, const int64_t *out, int64_t *in);

/* These are collective, with rank 0 as the root. SIZE is that of one rank's part. */
void talk_broadcast(void *bytes, size_t size);
void talk_gather(const void *own, void *all, size_t size);
void talk_scatter(const void *all, void *own, size_t size);

enum talk_operation {
    TALK_SUM,
    TALK_MAXIMUM
};

/* Collective over the ranks that measure, along PLAN's trees: all their VALUEs made one, for all of them. */
uint64_t talk_combine(const struct rank_plan *plan, uint64_t value, enum talk_operation operation);

/* Nanoseconds on a steady clock. */
uint64_t talk_now(void);

#endif
