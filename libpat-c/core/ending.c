#include "libpat-c/core/ending.h"

#include "libpat-c/core/clock.h"
#include "libpat-c/core/collector.h"
#include "libpat-c/core/settings.h"
#include "libpat-c/core/traceback.h"
#include "libpat-c/core/watcher.h"
#include "libpat-c/store/spool_writer.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    WAIT_STEP_MS = 5,
    HEAD_START_MS = 1000
};

static long finisher; /* the id of the thread that ends the run */
static bool finished;

/* The first thread was about to end the process in its own way, so it gets the time to do that. */
static void wait_for_finisher(void)
{
    if (ACQUIRE(finished))
        return;
    while (!ACQUIRE(finished))
        poll(NULL, 0, WAIT_STEP_MS);
    poll(NULL, 0, HEAD_START_MS);
}

/* A child made without fork()'s handlers still sees the parent's spool. */
static bool is_measured_process(void)
{
    return spool_header != NULL && spool_header->pid == getpid();
}

void ending_finish(enum spool_state state, int code, const char *cause)
{
    if (!is_measured_process())
        return;
    long self = syscall(SYS_gettid), first = 0;
    if (!__atomic_compare_exchange_n(&finisher, &first, self, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) {
        if (first != self)
            wait_for_finisher();
        return;
    }
    spool_header->end_tick = clock_mark(spool_header);
    spool_header->code = code;
    RELEASE(spool_header->state, state);
    if (cause != NULL)
        traceback_print(cause);
    watcher_save_spool();
    if (settings.collect)
        collector_run();
    RELEASE(finished, true);
}

static void at_exit(int status, void *unused)
{
    (void)unused;
    if (!is_measured_process())
        return;
    /* The program's output should not wait for ours, nor be lost if the job is killed meanwhile. */
    if (ftrylockfile(stdout) == 0) {
        fflush(stdout);
        funlockfile(stdout);
    }
    if (status != 0 && traceback_shows_runtime_error())
        ending_finish(SPOOL_RUNTIME_ERROR, status & 0xff, "run-time error");
    else
        ending_finish(SPOOL_EXITED, status & 0xff, NULL);
}

/* Registered from a library's constructor, this runs after all destructors, so the Fortran units are closed by then. */
void ending_watch_exit(void)
{
    collector_locate();
    on_exit(at_exit, NULL);
}
