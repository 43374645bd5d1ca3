/* Which process of an MPI job has the result made, and when. The ranks agree through their spool folder alone, since
 * MPI has ended by then. */
#ifndef PAT_CORE_JOB_END_H
#define PAT_CORE_JOB_END_H

#include <stdbool.h>

enum job_stage {
    STAGE_LAUNCHED, /* before MPI_Init, or without MPI */
    STAGE_SILENT,   /* after an MPI_Init at which the ranks could not talk */
    STAGE_JOINED,
    STAGE_FINISHED, /* all ranks came to MPI_Finalize */
    STAGE_WITHDRAWN /* this process has no files any more */
};

extern enum job_stage job_stage;

/* Call it once the process's end is in its spool file. True if this process is to start the collector: always without
 * MPI, and for one rank of a job at most. It may wait some seconds for the others. Safe in a signal handler. */
bool job_end_elects_me(void);

/* Say, once a job, that it has ended early and where its data is. */
void job_end_explain(void);

#endif
