#include "libpat-c/core/job_end.h"

#include "libpat-c/core/clock.h"
#include "libpat-c/core/notice.h"
#include "libpat-c/core/settings.h"
#include "libpat-c/store/spool_parcel.h"
#include "libpat-c/store/spool_writer.h"

#include <time.h>

enum {
    WAITING_SHARE = 6, /* of the time for which a job may be held */
    NAP_NANOSECONDS = 2000000,
    /* What pat_collect manages on a slow file system. */
    BYTES_A_SECOND = 100 << 20,
    RANKS_A_SECOND = 1000
};

enum job_stage job_stage;

/* How far the look at the other ranks' files has come. */
struct census {
    uint32_t seen, present;
    uint64_t bytes;
};

/* It begins with the next rank, so that those who end early do not all open the same files. */
static bool all_have_ended(struct census *census)
{
    for (uint32_t size = spool_job->world_size; census->seen < size; census->seen++) {
        uint32_t rank = (spool_header->pe + 1 + census->seen) % size;
        enum parcel_state state = parcel_state(spool_folder(), rank);
        /* Once MPI_Init has returned, a rank without a file will never have one. */
        if (state == PARCEL_GROWING || (state == PARCEL_ABSENT && job_stage == STAGE_LAUNCHED))
            return false;
        census->present += state == PARCEL_FINAL;
        census->bytes += parcel_size(spool_folder(), rank);
    }
    return true;
}

static bool all_end_in_time(struct census *census)
{
    uint64_t deadline = clock_nanoseconds() + (uint64_t)settings.hold_seconds * NANOSECONDS_A_SECOND / WAITING_SHARE;
    while (!all_have_ended(census)) {
        if (clock_nanoseconds() >= deadline)
            return false;
        nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
    }
    return true;
}

/* A rank stores its end and then looks for the mark; rank 0 sets the mark and then looks at the ends. So whoever is
 * last sees both. */
static bool may_collect(struct census *census)
{
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    if (job_stage != STAGE_FINISHED)
        return all_have_ended(census);
    if (spool_header->pe != 0)
        return spool_has_mark(MARK_HANDED_ON) && all_have_ended(census);
    if (all_end_in_time(census))
        return true;
    spool_set_mark(MARK_HANDED_ON);
    return all_have_ended(census);
}

static bool is_quick_enough(const struct census *census)
{
    uint64_t seconds = census->bytes / BYTES_A_SECOND + census->present / RANKS_A_SECOND;
    if (seconds < settings.hold_seconds)
        return true;
    notice("collecting %llu MB from %u ranks could hold the job for over %u s, so it is left for later: run "
           "pat_collect '%s'",
           (unsigned long long)(census->bytes >> 20), census->present, settings.hold_seconds, spool_folder());
    return false;
}

void job_end_explain(void)
{
    static bool explained;
    if (!explained)
        notice(
            "warning: the job was cut short, so its data stays in the spool; the analyzers read that as it is, or run "
            "pat_collect '%s'",
            spool_folder());
    explained = true;
}

bool job_end_elects_me(void)
{
    if (job_stage == STAGE_WITHDRAWN)
        return false;
    if (spool_job->world_size <= 1)
        return true;
    /* The launcher is about to kill every rank, and would take a collector with them. */
    if (job_stage == STAGE_JOINED || spool_header->state != SPOOL_EXITED) {
        job_end_explain();
        return false;
    }
    struct census census = {0};
    /* What is scattered over several folders was left for later, with a message. */
    return !spool_has_mark(MARK_SCATTERED) && may_collect(&census) && spool_set_mark(MARK_COLLECTING) == MARK_IS_MINE &&
           is_quick_enough(&census);
}
