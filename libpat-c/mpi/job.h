/* The start and end of an MPI job. Each is called in every binding, on every rank (also one that measures nothing),
 * outside the runtime and inside the routine's region, and only under the MPI that PAT was built for. */
#ifndef PAT_MPI_JOB_H
#define PAT_MPI_JOB_H

/* Before PMPI_Init or PMPI_Init_thread. Keeps errno. */
void job_prepare(void);
/* After PMPI_Init or PMPI_Init_thread has succeeded. */
void job_start(void);
/* Before PMPI_Finalize, if job_start() was called; once. */
void job_finish(void);
/* Before PMPI_Abort, perhaps without job_start() or after job_finish(). */
void job_abort(int code);

#endif
