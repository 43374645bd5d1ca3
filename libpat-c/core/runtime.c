#include "libpat-c/core/runtime.h"

#include "libpat-c/core/calibrate.h"
#include "libpat-c/core/destination.h"
#include "libpat-c/core/ending.h"
#include "libpat-c/core/events.h"
#include "libpat-c/core/feeders.h"
#include "libpat-c/core/launched.h"
#include "libpat-c/core/literals.h"
#include "libpat-c/core/notice.h"
#include "libpat-c/core/probe.h"
#include "libpat-c/core/profilers.h"
#include "libpat-c/core/recall.h"
#include "libpat-c/core/settings.h"
#include "libpat-c/core/signals.h"
#include "libpat-c/core/storage.h"
#include "libpat-c/core/twins.h"
#include "libpat-c/core/upkeep.h"
#include "libpat-c/core/watcher.h"
#include "libpat-c/store/spool_writer.h"

#include <errno.h>
#include <pthread.h>

static THREAD_LOCAL bool inside, starting, refused;
static THREAD_LOCAL int program_errno;

static bool measuring;
static pthread_key_t thread_end_key;

static void on_thread_end(void *unused)
{
    (void)unused;
    if (!measuring || thread_own == NULL)
        return;
    struct thread *thread = thread_own;
    inside = true;
    STORE(thread_current, &thread_barred);
    IN_THIS_ORDER();
    recall_discharge();
    twins_follow_switches(thread);
    while (!frame_is_bottom(thread->stored.top))
        probe_close(thread, thread->stored.top, NULL);
    thread->skipped = 0;
    sampler_end_thread();
    counters_end_thread();
    signals_release_thread();
    thread_own = NULL;
    thread_retire(thread);
    watcher_release();
    inside = false;
}

static void in_forked_child(void)
{
    measuring = false;
    STORE(thread_current, &thread_barred);
    thread_own = NULL;
    sampler_forget();
    counters_forget();
    spool_abandon();
}

static void start_run(void)
{
    launched_adopt();
    notice_start();
    settings_read();
    if (settings.disabled || pthread_key_create(&thread_end_key, on_thread_end) != 0 || !destination_open())
        return;
    clock_start(spool_header, settings.system_clock);
    profilers_start();
    literals_find();
    events_refresh();
    calibrate(&spool_header->costs, settings.exact);
    counters_start();
    sampler_start();
    clock_mark(spool_header);
    watcher_save_spool();
    pthread_atfork(NULL, NULL, in_forked_child);
    ending_watch_exit();
    unwrapped_check();
    interception_start();
    measuring = true;
}

static struct thread *start_thread(uint64_t place)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!refused)
        pthread_once(&once, start_run);
    struct thread *thread = measuring && !refused ? thread_adopt(place) : NULL;
    if (thread == NULL) {
        /* For good: a later record would meet the ends of calls whose starts it missed. */
        refused = true;
        if (measuring)
            storage_note_loss();
        return NULL;
    }
    pthread_setspecific(thread_end_key, thread);
    recall_enlist();
    signals_prepare_thread();
    watcher_hold();
    sampler_begin_thread(thread);
    if (LOAD(counters_are_used))
        counters_catch_up(thread);
    return thread;
}

static struct thread *open_door(uint64_t place)
{
    inside = true;
    STORE(thread_current, &thread_barred);
    IN_THIS_ORDER();
    program_errno = errno;
    starting = thread_own == NULL;
    struct thread *thread = likely(!starting) ? thread_own : start_thread(place);
    starting = false;
    if (thread == NULL) {
        errno = program_errno;
        inside = false;
    } else if (unlikely(twins_are_behind(thread))) {
        twins_follow_switches(thread);
    }
    return thread;
}

struct thread *runtime_enter_at(uint64_t place)
{
    if (refused && !measuring)
        return NULL;
    if (unlikely(inside)) {
        /* At the start, libc may call the program's own malloc() for us. */
        if (measuring && !starting)
            note_loss(LOSS_REENTERED, "a signal handler called instrumented code while PAT was at work; such calls are "
                                      "not counted");
        return NULL;
    }
    struct thread *thread = open_door(place);
    if (thread != NULL)
        signals_catch();
    return thread;
}

struct thread *runtime_enter(void)
{
    return runtime_enter_at(0);
}

bool runtime_is_inside(void)
{
    return inside;
}

void runtime_leave(struct thread *thread)
{
    errno = program_errno;
    IN_THIS_ORDER();
    inside = false;
    recall_release(thread->skipped ? &thread_barred : thread);
    if (unlikely(twins_are_behind(thread)))
        STORE(thread_current, &thread_barred);
}

/* So that the run starts where and when the program does, and its first thread is thread 0. */
__attribute__((constructor)) static void start_with_program(void)
{
    uint64_t began = clock_nanoseconds_of(CLOCK_MONOTONIC);
    struct thread *thread = open_door(0);
    if (thread == NULL)
        return;
    /* Such a program may never come to a probe. */
    if (launched_by_pat())
        signals_catch();
    upkeep_add(CLOCK_MONOTONIC, began);
    runtime_leave(thread);
}
