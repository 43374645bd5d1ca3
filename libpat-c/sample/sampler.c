/* The execution profiler's samples: where each thread is, once in every period of its processor time or of an event.
 * Also keeps the process's processor times in the spool. core/feeders.h declares the functions. */
#include "libpat-c/core/feeders.h"
#include "libpat-c/core/notice.h"
#include "libpat-c/core/own_thread.h"
#include "libpat-c/core/profilers.h"
#include "libpat-c/core/runtime.h"
#include "libpat-c/core/settings.h"
#include "libpat-c/core/signals.h"
#include "libpat-c/core/storage.h"
#include "libpat-c/core/tempo.h"
#include "libpat-c/core/upkeep.h"
#include "libpat-c/sample/claim.h"
#include "libpat-c/sample/counting.h"
#include "libpat-c/sample/experiment.h"
#include "libpat-c/sample/objects.h"
#include "libpat-c/sample/spots.h"
#include "libpat-c/sample/tally.h"
#include "libpat-c/sample/tasks.h"
#include "libpat-c/store/spool_writer.h"

#include <errno.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

enum {
    MILLISECOND = 1000000,
    FIRST_NAP = 10 * MILLISECOND, /* so that a run which is too short for a sample opens no perf event */
    LONGEST_NAP = 500 * MILLISECOND,
    NAP_IN_PERIODS = 50,
    FIRST_ROOM = 60, /* samples */
    MOST_BUSY_THREADS = 256,
    WALKING_HANDLER_ROOM = 12 << 10, /* bytes of stack; libunwind takes about half */
    PATIENCE_MS = 2000,
    ROUNDS_A_LOOK = 5
};

static void tend(void);

static struct own_thread keeper = {.name = "pat-sampler", .work = tend};
static struct spool_processor *record;
static bool sampling;

static THREAD_LOCAL uint32_t task_without_probes;
static THREAD_LOCAL bool has_ended;

static uintptr_t interrupted_address(const ucontext_t *context)
{
#if defined(__x86_64__)
    return (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
#elif defined(__aarch64__)
    return context->uc_mcontext.pc;
#else
    (void)context;
    return 0;
#endif
}

static const struct spool_node *present_node(const struct thread *thread)
{
    const struct spool_node *node = thread->stored.top->node;
    return node == &node_barred ? thread->root : node;
}

static void take_sample(const ucontext_t *context, uint64_t count)
{
    uintptr_t address = interrupted_address(context);
    if (runtime_is_inside()) {
        __atomic_fetch_add(&record->own_samples, count, __ATOMIC_RELAXED);
        return;
    }
    struct spool_sample sample = {.object = object_at(address), .address = address, .count = count};
    if (thread_own != NULL)
        sample.node = present_node(thread_own);
    else
        sample.task = task_without_probes = (uint32_t)syscall(SYS_gettid);
    experiment_add_to(&sample, context);
    tempo_review();
    if (!tally_add(&sample))
        __atomic_fetch_add(&spool_header->losses[LOSS_SAMPLE_NO_ROOM], count, __ATOMIC_RELAXED);
}

static bool wants_samples(void)
{
    return LOAD(sampling) && profiler_is_on(PROFILER_EXECUTION) && !LOAD(samples_paused) && !has_ended;
}

static void on_signal(int number, siginfo_t *signal, void *context)
{
    (void)number;
    int saved_errno = errno;
    if (!tasks_caused(signal)) {
        claim_pass_on(signal, context);
    } else if (wants_samples()) {
        uint64_t began = clock_nanoseconds_of(CLOCK_MONOTONIC);
        /* A timer waits for the end of a system call, and then tells how many periods that took. */
        take_sample(context, 1 + (signal->si_code == SI_TIMER ? (uint64_t)signal->si_overrun : 0));
        if (tasks_note_sample(signal))
            own_thread_wake(&keeper);
        upkeep_add(CLOCK_MONOTONIC, began);
    } else if (LOAD(sampling) && counters_go_to_samples() && !has_ended) {
        /* Only in a pause: after the end, this would drop the counts that the last sample is owed. */
        counters_sample(0);
    }
    errno = saved_errno;
}

static void note_signal_in_use(void)
{
    note_loss(LOSS_NOT_SAMPLED, "the program uses SIGURG, which sampling needs, so there are no more samples; counts "
                                "and times are not affected");
}

static void give_up_signal(void)
{
    tasks_stop();
    own_thread_wake(&keeper);
    for (int waited = 0; waited < PATIENCE_MS && !tasks_are_quiet(); waited++)
        syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = MILLISECOND}, NULL);
    if (__atomic_exchange_n(&sampling, false, __ATOMIC_RELAXED))
        note_signal_in_use();
}

static void start_sampling(void)
{
    if (record == NULL || settings.sampler == SAMPLER_NONE)
        return;
    if (!claim_signal(on_signal, experiment_has_stacks() ? WALKING_HANDLER_ROOM : SMALL_HANDLER_ROOM, give_up_signal)) {
        note_signal_in_use();
        return;
    }
    tally_supply(FIRST_ROOM);
    experiment_start();
    tasks_start(record);
    STORE(sampling, true);
}

void sampler_start(void)
{
    storage_lock();
    record = storage_block(BLOCK_PROCESSOR, NULL, sizeof *record);
    storage_unlock();
    objects_start();
    start_sampling();
}

void sampler_follow_settings(enum sampler_choice before, const struct thread *thread)
{
    if (before == SAMPLER_NONE) {
        start_sampling();
        sampler_hold();
        sampler_begin_thread(thread);
        return;
    }
    if (!LOAD(sampling))
        return;
    if (settings.sampler == SAMPLER_NONE) {
        sampler_end();
        STORE(record->samplers, 0);
    } else {
        tasks_start_anew();
    }
    own_thread_wake(&keeper);
    sampler_reset();
}

static uint64_t nanoseconds_of(struct timeval time)
{
    return (uint64_t)time.tv_sec * NANOSECONDS_A_SECOND + (uint64_t)time.tv_usec * 1000;
}

static void note_processor_times(void)
{
    struct rusage usage;
    if (record == NULL || getrusage(RUSAGE_SELF, &usage) != 0)
        return;
    STORE(record->user_time, nanoseconds_of(usage.ru_utime));
    STORE(record->system_time, nanoseconds_of(usage.ru_stime));
}

static void report_troubles(void)
{
    static bool warned;
    for (size_t count = tasks_take_failures(); count > 0; count--)
        note_loss(LOSS_NOT_SAMPLED, "cannot sample a thread (%m); allow perf events (kernel.perf_event_paranoid=2), "
                                    "raise the limits on open files and pending signals, or set PAT_RT_SAMPLER");
    if (LOAD(spool_header->losses[LOSS_SAMPLE_NO_ROOM]) > 0 && !__atomic_exchange_n(&warned, true, __ATOMIC_RELAXED))
        notice("warning: some samples found no room in the spool; make room on its disk, or raise PAT_RT_RATE");
}

void sampler_end(void)
{
    note_processor_times();
    if (!__atomic_exchange_n(&sampling, false, __ATOMIC_RELAXED))
        return;
    tasks_stop();
    report_troubles();
}

void sampler_forget(void)
{
    sampling = false;
    record = NULL;
    claim_forget();
}

void sampler_begin_thread(const struct thread *thread)
{
    if (!LOAD(sampling))
        return;
    has_ended = false;
    if (task_without_probes != 0)
        tally_claim(task_without_probes, thread->root);
    claim_thread();
    if (!tasks_join())
        return;
    own_thread_wake(&keeper);
    if (LOAD(keeper.wanted))
        tasks_await_event();
}

void sampler_end_thread(void)
{
    has_ended = true;
    tasks_leave();
}

static uint64_t nap_length(uint64_t longest)
{
    uint64_t length = NAP_IN_PERIODS * LOAD(record->period);
    return length < longest ? length : longest;
}

/* All that needs a descriptor is done here, where it cannot take a number from the program. */
static void tend(void)
{
    tasks_take_charge();
    for (uint64_t longest = FIRST_NAP; own_thread_nap(&keeper, nap_length(longest)); longest = LONGEST_NAP) {
        size_t threads = tasks_tend();
        if (!LOAD(sampling))
            continue;
        tally_supply(FIRST_ROOM + 2 * NAP_IN_PERIODS * (threads < MOST_BUSY_THREADS ? threads : MOST_BUSY_THREADS));
        objects_supply();
        experiment_supply(threads);
    }
    tasks_drop_all();
}

void sampler_hold(void)
{
    if (LOAD(sampling) && !own_thread_start(&keeper))
        note_loss(LOSS_NOT_SAMPLED, "cannot start a thread (%m), so samples may be missing; raise the limits on "
                                    "processes and memory");
}

void sampler_release(void)
{
    own_thread_stop(&keeper);
}

/* The folder has a link for each thread, so this needs no descriptor. */
static bool threads_have_changed(void)
{
    static nlink_t links_before;
    struct stat status;
    if (stat("/proc/self/task", &status) != 0 || status.st_nlink == links_before)
        return false;
    links_before = status.st_nlink;
    return true;
}

void sampler_watch(void)
{
    /* With cold caches, these two looks cost more than all else that sampling does. */
    static unsigned round;
    bool is_due = round++ % ROUNDS_A_LOOK == 0;
    if (is_due)
        note_processor_times();
    if (!LOAD(sampling))
        return;
    claim_check();
    if ((is_due && threads_have_changed()) || tasks_search_is_owed())
        own_thread_wake(&keeper);
    report_troubles();
}

void sampler_reset(void)
{
    tally_reset();
    spots_reset();
    if (counters_go_to_samples())
        counters_reset_samples();
    if (record != NULL)
        STORE(record->own_samples, 0);
}
