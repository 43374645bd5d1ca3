#include "libpat-c/core/ending.h"

#include "libpat-c/core/clock.h"
#include "libpat-c/core/collector.h"
#include "libpat-c/core/counts.h"
#include "libpat-c/core/destination.h"
#include "libpat-c/core/feeders.h"
#include "libpat-c/core/job_end.h"
#include "libpat-c/core/notice.h"
#include "libpat-c/core/settings.h"
#include "libpat-c/core/standstill.h"
#include "libpat-c/core/tempo.h"
#include "libpat-c/core/traceback.h"
#include "libpat-c/core/watcher.h"
#include "libpat-c/store/spool_writer.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* A child made without fork()'s handlers still sees the parent's spool. */
static bool is_measured_process(void)
{
    return spool_header != NULL && spool_header->pid == getpid();
}

/* True for the one thread that is to end the run. It was first, so it also gets to end the process in its own way. */
static bool take_charge(sigset_t *signals_before)
{
    static THREAD_LOCAL bool in_charge;
    static bool taken;
    if (!is_measured_process() || in_charge)
        return false;
    /* For good: a cancellation in one of our waits would take the place of the program's own end. */
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
    in_charge = !__atomic_exchange_n(&taken, true, __ATOMIC_ACQ_REL);
    if (!in_charge) {
        standstill_join();
        return false;
    }
    standstill_begin(signals_before);
    counts_look();
    spool_header->end_tick = clock_mark(spool_header);
    sampler_end();
    tempo_review();
    return true;
}

/* In a job, only the first rank to meet CAUSE does. */
static void print_open_regions(const char *cause)
{
    char with_rank[128];
    snprintf(with_rank, sizeof with_rank, "rank %u: %s", spool_header->pe, cause);
    if (notice_is_news(cause))
        traceback_print(spool_job->world_size > 1 ? with_rank : cause);
}

static void write_result(enum spool_state state, int code, const char *cause)
{
    standstill_keep();
    destination_rescue();
    spool_header->code = code;
    RELEASE(spool_header->state, state);
    if (cause != NULL)
        print_open_regions(cause);
    watcher_save_spool();
    if (settings.collect && job_end_elects_me())
        collector_run();
}

void ending_by_signal(int number, const char *cause)
{
    sigset_t signals_before;
    if (!take_charge(&signals_before))
        return;
    write_result(SPOOL_SIGNALLED, number, cause);
    standstill_end(&signals_before);
}

/* The other threads go on, since MPI may need its own to stop the job. */
void ending_by_abort(int code)
{
    if (!is_measured_process())
        return;
    spool_job->flags |= JOB_ABORTED;
    spool_header->end_tick = clock_mark(spool_header);
    spool_header->code = code;
    RELEASE(spool_header->state, SPOOL_RUNTIME_ERROR);
    watcher_save_spool();
    print_open_regions("MPI_Abort");
    if (settings.collect && spool_job->world_size > 1)
        job_end_explain();
}

static void at_exit(int status, void *unused)
{
    (void)unused;
    /* The program's output should not wait for ours, nor be lost if the job is killed meanwhile. */
    if (is_measured_process() && ftrylockfile(stdout) == 0) {
        fflush(stdout);
        funlockfile(stdout);
    }
    if (is_measured_process())
        unwrapped_check();
    sigset_t signals_before;
    if (!take_charge(&signals_before))
        return;
    if (spool_job->flags & JOB_ABORTED)
        write_result(SPOOL_RUNTIME_ERROR, spool_header->code, NULL);
    else if (status != 0 && traceback_shows_runtime_error())
        write_result(SPOOL_RUNTIME_ERROR, status & 0xff, "run-time error");
    else
        write_result(SPOOL_EXITED, status & 0xff, NULL);
    standstill_end(&signals_before);
}

/* Registered from a library's constructor, this runs after all destructors, so the Fortran units are closed by then. */
void ending_watch_exit(void)
{
    collector_locate();
    on_exit(at_exit, NULL);
}
