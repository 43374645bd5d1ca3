/* Bringing the files of the ranks that are apart into the folder that the others share. They travel up the plan's
 * trees in pieces, and no rank holds more than one piece. */
#ifndef PAT_MPI_JOB_RELAY_H
#define PAT_MPI_JOB_RELAY_H

#include "libpat-c/mpi/job_plan.h"

#include <stdbool.h>

/* Collective over the ranks that measure. FOLDER is where one that is apart has its files, or where one that shares
 * stores what comes. AS_ENDED is as for parcel_pack(). Returns 0, or to all ranks the errno of a failure. */
int job_relay(const struct rank_plan *plan, uint32_t rank, const char *folder, bool as_ended);

#endif
