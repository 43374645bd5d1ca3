/* What the wrappers know of each communicator. It hangs on the communicator as an attribute, so MPI says when it is
 * freed, whoever frees it. Pass only handles that MPI has just accepted. Any thread may call these. */
#ifndef PAT_MPI_COMMUNICATORS_H
#define PAT_MPI_COMMUNICATORS_H

#include "libpat-c/mpi/guard.h"
#include "libpat-c/mpi/ranks.h"

/* Those of a topology. A Cartesian one that is not periodic has places without a neighbour. */
struct neighbours {
    int sources, destinations;
    uint64_t absent; /* one bit for each of the first 64 places */
};

struct communicator {
    MPI_Comm handle; /* first, for fill(); MPI_COMM_NULL once it is freed */
    int64_t id;      /* the same on all its ranks */
    int rank;
    bool is_inter, is_permanent, is_declared;
    struct ranks local;
    struct ranks peers; /* those that its messages go to; shares the parts of LOCAL unless IS_INTER */
    struct neighbours neighbours;
    uint64_t offspring; /* how many calls have made communicators from it */
    int holders;
    struct communicator *next_free;
};

enum {
    COMMUNICATOR_CACHE_BITS = 8
};

/* Records are reused but never freed, so a stale slot is safe to read. */
extern INTERNAL struct communicator *communicator_cache[1 << COMMUNICATOR_CACHE_BITS];

/* Call once, after MPI_Init. */
void communicators_start(void);

HOT_INLINE struct communicator **communicator_slot(MPI_Comm handle)
{
    return &communicator_cache[(uint64_t)(uintptr_t)handle * 0x9e3779b97f4a7c15U >> (64 - COMMUNICATOR_CACHE_BITS)];
}

struct communicator *communicator_look_up(MPI_Comm handle);

/* The record, if it is at hand; else NULL. This one may be given any handle. */
HOT_INLINE struct communicator *communicator_cached(MPI_Comm handle)
{
    struct communicator *cached = ACQUIRE(*communicator_slot(handle));
    return likely(cached != NULL && ACQUIRE(cached->handle) == handle) ? cached : NULL;
}

/* Never NULL: without memory it is one that has no ranks, and the loss is noted. Good until HANDLE is freed. */
HOT_INLINE struct communicator *communicator_for(MPI_Comm handle)
{
    struct communicator *cached = communicator_cached(handle);
    return likely(cached != NULL) ? cached : communicator_look_up(handle);
}

/* Keep a record beyond that, for an operation that is still pending. */
HOT_INLINE struct communicator *communicator_hold(struct communicator *communicator)
{
    if (!communicator->is_permanent)
        guarded_add(&communicator->holders, 1);
    return communicator;
}

void communicator_discard(struct communicator *communicator);

HOT_INLINE void communicator_release(struct communicator *communicator)
{
    if (!communicator->is_permanent && guarded_add(&communicator->holders, -1) == 0)
        communicator_discard(communicator);
}

/* What all ranks of a new communicator know of its making. */
struct origin {
    uint64_t lineage; /* from communicator_beget(); 0 if it was not made by a call on one parent */
    bool is_world;    /* it has the ranks of the world, in their order */
};

/* Count a call in which all ranks of PARENT make communicators, and return a number for it that all of them agree on.
 */
uint64_t communicator_beget(struct communicator *parent);
/* Take note of a new communicator, unless it is MPI_COMM_NULL or known already. */
void communicator_adopt(MPI_Comm handle, struct origin origin);

#endif
