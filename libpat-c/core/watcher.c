#include "libpat-c/core/watcher.h"

#include "libpat-c/core/clock.h"
#include "libpat-c/core/counts.h"
#include "libpat-c/core/destination.h"
#include "libpat-c/core/feeders.h"
#include "libpat-c/core/notice.h"
#include "libpat-c/core/own_thread.h"
#include "libpat-c/core/signals.h"
#include "libpat-c/core/thread.h"
#include "libpat-c/store/spool_writer.h"

#include <errno.h>
#include <pthread.h>

enum {
    MEAN_NAP = SPOOL_SIGHTING_MS * 1000000,
    NAPS_IN_A_DOZE = 5,
    FIRST_NAPS = 10 /* that are no doze, so that a short run which is killed is dated closely too */
};

static void watch(void);

static pthread_mutex_t holders_lock = PTHREAD_MUTEX_INITIALIZER;
static size_t holders;
static struct own_thread watcher = {.name = "pat-watcher", .work = watch};

static bool has_estimates;

void watcher_note_estimate(void)
{
    if (LOAD(has_estimates) || __atomic_exchange_n(&has_estimates, true, __ATOMIC_SEQ_CST))
        return;
    int saved_errno = errno;
    own_thread_wake(&watcher);
    errno = saved_errno;
}

/* Waking costs more than sampling does, and only estimates need many sightings to check them. */
static unsigned naps_at_once(uint64_t round)
{
    return LOAD(has_estimates) || round < FIRST_NAPS ? 1 : NAPS_IN_A_DOZE;
}

void watcher_save_spool(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static bool warned;
    if (!spool_needs_saving())
        return;
    /* A fatal signal's handler saves too, and would wait for the lock for ever. */
    sigset_t before;
    claim_block_other_signals(&before);
    pthread_mutex_lock(&lock);
    if (!spool_save() && !warned) {
        warned = true;
        notice("warning: cannot write the spool %s (%m); %s", spool_folder(), notice_remedy(errno));
    }
    pthread_mutex_unlock(&lock);
    signals_change_mask(SIG_SETMASK, &before, NULL);
}

static void sight_threads(uint64_t ticks)
{
    for (struct thread *thread = thread_list(); thread != NULL; thread = thread->next) {
        struct spool_frame *top = ACQUIRE(thread->stored.top);
        struct spool_node *node = LOAD(top->node);
        /* A node is counted once it is filled. */
        (void)ACQUIRE(spool_header->node_count);
        if (node->region != NULL)
            __atomic_fetch_add(&node->seen_ticks, ticks, __ATOMIC_RELAXED);
    }
}

/* Of uneven length, so as not to keep step with a loop of the program. */
static bool nap(uint64_t *random, unsigned naps)
{
    return own_thread_nap(&watcher, naps * (MEAN_NAP / 2 + (uint64_t)random_below(random, MEAN_NAP)));
}

static void watch(void)
{
    const uint64_t longest_wait = (uint64_t)SPOOL_COPY_SECONDS * NANOSECONDS_A_SECOND;
    uint64_t before = clock_now(), random = before | 1, round = 0;
    uint64_t saved = clock_nanoseconds(), wait = NANOSECONDS_A_SECOND;
    for (unsigned naps; nap(&random, naps = naps_at_once(round++));) {
        /* It idles rather than ends: nobody would join it, and ThreadSanitizer would fail the program for that. */
        if (LOAD(spool_header->state) != SPOOL_RUNNING)
            continue;
        uint64_t now = clock_mark(spool_header);
        /* A doze that the first estimate cut short would all be laid on that tiny routine. */
        if (naps == 1 || !LOAD(has_estimates))
            sight_threads(now > before ? now - before : 0);
        before = now;
        for (unsigned i = 0; i < naps; i++) {
            sampler_watch();
            counts_watch();
        }
        /* More often at first, so that a short job that is killed leaves something too. */
        if (spool_needs_saving() && clock_nanoseconds() - saved >= wait) {
            saved = clock_nanoseconds();
            wait = 2 * wait < longest_wait ? 2 * wait : longest_wait;
            destination_rescue();
            watcher_save_spool();
            before = clock_now();
        }
    }
}

static void start_watcher(void)
{
    if (own_thread_start(&watcher)) {
        sampler_hold();
        return;
    }
    note_loss(LOSS_NO_WATCHER, "cannot start a thread (%m), so estimates and the times of a killed run are less sure; "
                               "raise the limits on processes and memory");
}

void watcher_hold(void)
{
    pthread_mutex_lock(&holders_lock);
    if (holders++ == 0)
        start_watcher();
    pthread_mutex_unlock(&holders_lock);
}

void watcher_release(void)
{
    pthread_mutex_lock(&holders_lock);
    if (--holders == 0) {
        own_thread_stop(&watcher);
        sampler_release();
    }
    pthread_mutex_unlock(&holders_lock);
}

void watcher_leave_for(void (*work)(void *context), void *context)
{
    pthread_mutex_lock(&holders_lock);
    sampler_end_thread();
    own_thread_stop(&watcher);
    sampler_release();
    work(context);
    start_watcher();
    sampler_begin_thread(thread_own);
    pthread_mutex_unlock(&holders_lock);
}
