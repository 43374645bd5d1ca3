/* Comparing each host's clock with rank 0's. */
#ifndef PAT_MPI_JOB_CLOCKS_H
#define PAT_MPI_JOB_CLOCKS_H

#include "libpat-c/mpi/job_plan.h"

/* All ranks that measure call this; each then has its host's moment in its spool. */
void job_align_clocks(const struct rank_plan *plan);

#endif
