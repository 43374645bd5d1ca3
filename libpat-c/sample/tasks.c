#include "libpat-c/sample/tasks.h"

#include "libpat-c/core/clock.h"
#include "libpat-c/core/listing.h"
#include "libpat-c/core/settings.h"
#include "libpat-c/sample/counting.h"
#include "libpat-c/sample/triggers.h"
#include "libpat-c/store/aside.h"
#include "rif/base/hash.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    TASK_LIMIT = 8192,
    NONE = -1,
    REST_IN_SEARCHES = 200 /* so looking for threads takes 0.5% of one processor at most */
};

struct task {
    pid_t id; /* 0 in a free entry */
    int timer, event;
    bool will_leave;  /* by tasks_leave(); the others have to be found dead */
    bool is_outdated; /* its event has the period of earlier settings */
    bool wants_event; /* and has not been tried yet */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct task tasks[TASK_LIMIT];
static size_t task_count; /* with the free entries among them */

static struct spool_processor *record;
static bool may_use_perf, may_use_timers, timers_first, has_own_descriptors, stopped;
static size_t open_events, failures;
static int failure_cause;

static void use_timers_alone(void)
{
    STORE(may_use_perf, false);
    if (record->samplers == 0 && record->period < timer_shortest_period())
        STORE(record->period, timer_shortest_period());
    STORE(timers_first, true);
}

void tasks_start(struct spool_processor *processor)
{
    record = processor;
    record->period = (uint64_t)settings.sample_period * 1000;
    may_use_perf = true;
    if (overflow_event() != NULL)
        return;
    may_use_timers =
        settings.sampler == SAMPLER_TIMER || (settings.sampler == SAMPLER_AUTO && timers_spare_system_calls());
    timers_first = may_use_timers && record->period >= timer_shortest_period();
    if (settings.sampler == SAMPLER_TIMER)
        use_timers_alone();
}

static bool is_alive(pid_t id)
{
    return syscall(SYS_tgkill, getpid(), id, 0) == 0;
}

static void note_failure(int cause)
{
    STORE(failure_cause, cause);
    __atomic_fetch_add(&failures, 1, __ATOMIC_RELEASE);
}

size_t tasks_take_failures(void)
{
    size_t count = __atomic_exchange_n(&failures, 0, __ATOMIC_ACQUIRE);
    errno = LOAD(failure_cause);
    return count;
}

static void stop_timer(struct task *task)
{
    int timer = __atomic_exchange_n(&task->timer, NONE, __ATOMIC_SEQ_CST);
    if (timer != NONE)
        timer_trigger_stop(timer);
}

static void start_timer(struct task *task)
{
    uint64_t period = LOAD(record->period), first = 1 + hash_word(clock_now(), (uint64_t)task->id) % period;
    /* A run that ends within a period then has no sample to look up. */
    int timer = timer_trigger_start(task->id, task->id == getpid() ? period : first, period, task);
    int cause = errno;
    __atomic_store_n(&task->timer, timer, __ATOMIC_SEQ_CST);
    if (__atomic_load_n(&stopped, __ATOMIC_SEQ_CST))
        stop_timer(task);
    if (timer != NONE)
        __atomic_fetch_or(&record->samplers, SAMPLED_BY_TIMERS, __ATOMIC_RELAXED);
    else if (LOAD(may_use_perf))
        STORE(task->wants_event, true);
    else if (cause != EINVAL && cause != ESRCH)
        note_failure(cause);
}

/* Under the lock. NULL if there is no room. */
static struct task *task_for(pid_t id)
{
    struct task *vacant = NULL;
    for (struct task *task = tasks; task < tasks + task_count; task++) {
        if (task->id == id)
            return task;
        vacant = vacant == NULL && task->id == 0 ? task : vacant;
    }
    if (vacant == NULL && task_count == TASK_LIMIT)
        return NULL;
    struct task *task = vacant ? vacant : tasks + task_count;
    task->id = id;
    task->event = NONE;
    task->will_leave = task->is_outdated = false;
    /* Signal handlers and tasks_stop() write these two without the lock. */
    bool wants_event = !LOAD(timers_first);
    STORE(task->timer, NONE);
    STORE(task->wants_event, wants_event);
    RELEASE(task_count, task_count + (vacant == NULL));
    if (!wants_event)
        start_timer(task);
    return task;
}

void tasks_start_anew(void)
{
    pthread_mutex_lock(&lock);
    STORE(record->samplers, 0);
    tasks_start(record);
    for (struct task *task = tasks; task < tasks + task_count; task++) {
        stop_timer(task);
        task->is_outdated = true;
        STORE(task->wants_event, !timers_first);
        if (task->id != 0 && timers_first)
            start_timer(task);
    }
    pthread_mutex_unlock(&lock);
}

static THREAD_LOCAL struct task *own_task;

/* A process's first event takes the kernel some 10 ms to open, which at a high rate would cost many samples. */
static bool is_worth_a_wait(const struct task *task)
{
    return overflow_event() != NULL || (task->id == getpid() && LOAD(record->period) < timer_shortest_period());
}

bool tasks_join(void)
{
    if (LOAD(stopped))
        return false;
    pid_t id = (pid_t)syscall(SYS_gettid);
    pthread_mutex_lock(&lock);
    own_task = task_for(id);
    if (own_task != NULL)
        own_task->will_leave = true;
    else
        note_failure(EAGAIN);
    pthread_mutex_unlock(&lock);
    return own_task != NULL && LOAD(own_task->wants_event) && (id != getpid() || is_worth_a_wait(own_task));
}

void tasks_await_event(void)
{
    const struct timespec moment = {.tv_nsec = 100000};
    if (!is_worth_a_wait(own_task))
        return;
    for (int moments = 0; moments < 10000 && LOAD(own_task->wants_event) && !LOAD(stopped); moments++)
        syscall(SYS_nanosleep, &moment, NULL);
}

void tasks_leave(void)
{
    if (own_task == NULL)
        return;
    pthread_mutex_lock(&lock);
    stop_timer(own_task);
    own_task->will_leave = false;
    if (own_task->event == NONE)
        own_task->id = 0;
    pthread_mutex_unlock(&lock);
    own_task = NULL;
}

bool tasks_caused(const siginfo_t *signal)
{
    return signal->si_code == POLL_IN ||
           (signal->si_code == SI_TIMER && (uintptr_t)signal->si_value.sival_ptr - (uintptr_t)tasks < sizeof tasks);
}

bool tasks_note_sample(const siginfo_t *signal)
{
    if (signal->si_code != SI_TIMER || !LOAD(may_use_perf))
        return false;
    struct task *task = signal->si_value.sival_ptr;
    STORE(task->wants_event, true);
    return true;
}

void tasks_stop(void)
{
    __atomic_store_n(&stopped, true, __ATOMIC_SEQ_CST);
    for (size_t i = ACQUIRE(task_count); i-- > 0;)
        stop_timer(&tasks[i]);
}

bool tasks_are_quiet(void)
{
    return __atomic_load_n(&open_events, __ATOMIC_SEQ_CST) == 0;
}

static void close_descriptor(long number)
{
    syscall(SYS_close, number);
}

/* A copy of a program's descriptor would keep its pipe or socket open. */
static bool leave_descriptors(void)
{
    if (aside_leave_descriptors())
        return true;
    if (access("/proc/thread-self/fd", R_OK) != 0 || syscall(SYS_unshare, CLONE_FILES) != 0)
        return false;
    close_descriptor(STDIN_FILENO);
    /* The listing itself now takes the lowest number, which it passes over. */
    listing_visit("/proc/thread-self/fd", close_descriptor);
    return true;
}

void tasks_take_charge(void)
{
    has_own_descriptors = leave_descriptors();
}

static void close_event(int event)
{
    if (event != NONE)
        perf_trigger_close(event);
    __atomic_fetch_sub(&open_events, 1, __ATOMIC_SEQ_CST);
}

/* Without the lock, since it may take long. NONE sets errno. */
static int open_event(pid_t id)
{
    static int refusal = EPERM;
    errno = refusal;
    if (!has_own_descriptors || !LOAD(may_use_perf))
        return NONE;
    uint64_t shortest = LOAD(record->samplers) == 0 ? perf_shortest_period() : 0;
    if (record->period < shortest)
        STORE(record->period, shortest);
    __atomic_fetch_add(&open_events, 1, __ATOMIC_SEQ_CST);
    errno = ESRCH;
    int event = __atomic_load_n(&stopped, __ATOMIC_SEQ_CST) ? NONE : perf_trigger_open(id, record->period);
    if (event == NONE)
        close_event(NONE);
    if (event == NONE && errno != ESRCH)
        refusal = errno;
    return event;
}

static void do_without_event(struct task *task, int cause)
{
    if (!may_use_timers) {
        note_failure(cause);
        return;
    }
    use_timers_alone();
    if (task->timer == NONE)
        start_timer(task);
}

/* Under the lock. */
static void give_event(struct task *task)
{
    pid_t id = task->id;
    pthread_mutex_unlock(&lock);
    int event = open_event(id), cause = errno;
    pthread_mutex_lock(&lock);
    if (task->id != id || task->is_outdated) {
        if (event != NONE)
            close_event(event);
        return;
    }
    STORE(task->wants_event, false);
    task->event = event;
    if (event != NONE) {
        stop_timer(task);
        __atomic_fetch_or(&record->samplers, SAMPLED_BY_PERF, __ATOMIC_RELAXED);
    } else if (cause != ESRCH) {
        do_without_event(task, cause);
    }
}

static void drop(struct task *task)
{
    stop_timer(task);
    if (task->event != NONE)
        close_event(task->event);
    task->event = NONE;
    task->id = 0;
}

void tasks_drop_all(void)
{
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < task_count; i++)
        drop(&tasks[i]);
    pthread_mutex_unlock(&lock);
}

static void add_found(long id)
{
    pthread_mutex_lock(&lock);
    /* A /proc from outside our namespace has other numbers. */
    if (is_alive((pid_t)id))
        task_for((pid_t)id);
    pthread_mutex_unlock(&lock);
}

static uint64_t no_search_before;
static bool search_put_off;

bool tasks_search_is_owed(void)
{
    return LOAD(search_put_off) && clock_nanoseconds() >= LOAD(no_search_before);
}

/* For the threads that have no probes, and so never join or leave. */
static void search(void)
{
    STORE(search_put_off, clock_nanoseconds() < no_search_before);
    if (search_put_off)
        return;
    uint64_t start = clock_nanoseconds_of(CLOCK_THREAD_CPUTIME_ID);
    pthread_mutex_lock(&lock);
    for (struct task *task = tasks; task < tasks + task_count; task++) {
        if (task->id != 0 && !task->will_leave && !is_alive(task->id))
            drop(task);
    }
    pthread_mutex_unlock(&lock);
    if (has_own_descriptors)
        listing_visit("/proc/self/task", add_found);
    STORE(no_search_before,
          clock_nanoseconds() + REST_IN_SEARCHES * (clock_nanoseconds_of(CLOCK_THREAD_CPUTIME_ID) - start));
}

size_t tasks_tend(void)
{
    size_t count = 0;
    if (!LOAD(stopped))
        search();
    pthread_mutex_lock(&lock);
    for (struct task *task = tasks; task < tasks + task_count && !LOAD(stopped); task++) {
        if (task->is_outdated && task->event != NONE) {
            close_event(task->event);
            task->event = NONE;
        }
        task->is_outdated = false;
        if (task->id != 0 && task->event == NONE && LOAD(task->wants_event))
            give_event(task);
        count += task->id != 0;
    }
    pthread_mutex_unlock(&lock);
    if (LOAD(stopped))
        tasks_drop_all();
    return count;
}
