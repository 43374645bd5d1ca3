/* The ranks of a group as ranks of the world. Each is translated when it is first needed, since translating them all
 * takes some MPIs a time that is quadratic in their number. */
#ifndef PAT_MPI_RANKS_H
#define PAT_MPI_RANKS_H

#include "libpat-c/core/transfers.h"
#include "libpat-c/mpi/library.h"

struct ranks {
    int size;
    bool is_world; /* the same ranks in the same order; the next two are then unused */
    MPI_Group group;
    uint32_t *targets; /* as transfer_partner() gives them; 0 if not yet known */
};

/* Call once, after MPI_Init. */
void ranks_start(void);

/* These take GROUP over, and free it. */
struct ranks ranks_of(MPI_Group group);
void ranks_free(struct ranks *ranks);

uint64_t ranks_translate(const struct ranks *ranks, int rank);

/* transfer_partner() of RANK; 0 for a process outside the world, or for no rank at all. */
HOT_INLINE uint64_t ranks_target(const struct ranks *ranks, int rank)
{
    if (unlikely((unsigned)rank >= (unsigned)ranks->size))
        return 0;
    if (likely(ranks->is_world))
        return transfer_partner(rank);
    uint32_t known = ranks->targets ? LOAD(ranks->targets[rank]) : 0;
    return likely(known != 0) ? known : ranks_translate(ranks, rank);
}

/* The rank in the world, or -1. */
HOT_INLINE int64_t ranks_pe(const struct ranks *ranks, int rank)
{
    return (int64_t)ranks_target(ranks, rank) - 1;
}

#endif
