/* How a trace knows a communicator: by an id that all its ranks work out alike without a message, and by a list of its
 * members that only one of them stores. The world's id is 0. */
#ifndef PAT_MPI_IDENTITY_H
#define PAT_MPI_IDENTITY_H

#include "libpat-c/mpi/communicators.h"

/* For one thread at a time. ORIGIN is NULL if the making of COMMUNICATOR was not seen. */
int64_t identity_of(const struct communicator *communicator, const struct origin *origin);

/* Store its present name and its members, if the run is a trace and this rank is the one to do so. */
void identity_declare(struct communicator *communicator);

/* For an event. */
static inline int64_t identity_for_event(struct communicator *communicator)
{
    if (unlikely(!LOAD(communicator->is_declared)))
        identity_declare(communicator);
    return communicator->id;
}

#endif
