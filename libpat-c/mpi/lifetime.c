/* The routines that start and end MPI. */
#include "libpat-c/mpi/binding.h"
#include "libpat-c/mpi/communicators.h"
#include "libpat-c/mpi/guard.h"
#include "libpat-c/mpi/handlers.h"
#include "libpat-c/mpi/job.h"

#include <errno.h>

bool threads_may_overlap;

/* After job_start(), which settles whether the run is a trace. */
static void start_tracking(void)
{
    int level = MPI_THREAD_MULTIPLE;
    PMPI_Query_thread(&level);
    threads_may_overlap = level == MPI_THREAD_MULTIPLE;
    pat_private_bridge.note_start();
    communicators_start();
    STORE(world_exists, true);
}

int handle_init(struct call *call)
{
    call_begin(call);
    if (!world_exists)
        job_prepare();
    int code = call_routine(call), saved_errno = errno;
    if (code == MPI_SUCCESS && !world_exists) {
        job_start();
        start_tracking();
    }
    errno = saved_errno;
    return call_end_empty(call, code);
}

int handle_finalize(struct call *call)
{
    call_begin(call);
    int saved_errno = errno;
    job_finish();
    STORE(world_exists, false);
    errno = saved_errno;
    return call_end_empty(call, call_routine(call));
}

int handle_abort(struct call *call)
{
    call_begin(call);
    job_abort(integer_of(call, ROLE_CODE));
    return call_end_empty(call, call_routine(call));
}
