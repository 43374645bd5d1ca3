#include "libpat-c/mpi/job.h"

#include "libpat-c/mpi/library.h"

void job_start(void)
{
}

void job_finish(void)
{
}

void job_abort(int code)
{
    (void)code;
}
