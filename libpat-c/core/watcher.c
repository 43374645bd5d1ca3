#include "libpat-c/core/watcher.h"

#include "libpat-c/core/clock.h"
#include "libpat-c/core/notice.h"
#include "libpat-c/core/thread.h"
#include "libpat-c/store/spool_writer.h"

#include <errno.h>
#include <link.h>
#include <linux/futex.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    STACK_SIZE = 256 << 10,
    MEAN_NAP = SPOOL_SIGHTING_MS * 1000000
};

static pthread_mutex_t holders_lock = PTHREAD_MUTEX_INITIALIZER;
static size_t holders, stack_size;
static pthread_t watcher;
static uint32_t wanted; /* a futex */

void watcher_save_spool(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static bool warned;
    if (!spool_needs_saving())
        return;
    pthread_mutex_lock(&lock);
    if (!spool_save() && !warned) {
        warned = true;
        notice("warning: cannot write the spool %s (%m); make room, or set PAT_RT_SPOOL_DIR to another folder",
               spool_folder());
    }
    pthread_mutex_unlock(&lock);
}

static void sight_threads(uint64_t ticks)
{
    for (struct thread *thread = thread_list(); thread != NULL; thread = thread->next) {
        struct spool_frame *top = ACQUIRE(thread->stored.top);
        struct spool_node *node = LOAD(top->node);
        if (node->region != NULL)
            STORE(node->seen_ticks, node->seen_ticks + ticks);
    }
}

/* Of uneven length, so as not to keep step with a loop of the program. */
static void nap(uint64_t *random)
{
    struct timespec length = {.tv_nsec = MEAN_NAP / 2 + random_below(random, MEAN_NAP)};
    syscall(SYS_futex, &wanted, FUTEX_WAIT_PRIVATE, 1, &length, NULL, 0);
}

/* A new thread gets a filled copy of all THREADPRIVATE data, which may be most of a program's memory. */
static int drop_thread_local_copy(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)size;
    (void)unused;
    uintptr_t page = (uintptr_t)getpagesize(), start = (uintptr_t)object->dlpi_tls_data;
    for (int i = 0; start != 0 && i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *part = &object->dlpi_phdr[i];
        uintptr_t first = (start + page - 1) / page * page, end = (start + part->p_memsz) / page * page;
        if (part->p_type == PT_TLS && part->p_memsz > STACK_SIZE)
            madvise((void *)first, end - first, MADV_DONTNEED);
    }
    return 0;
}

static void *watch(void *unused)
{
    const uint64_t longest_wait = (uint64_t)SPOOL_COPY_SECONDS * NANOSECONDS_A_SECOND;
    pthread_setname_np(pthread_self(), "pat-watcher");
    if (stack_size > 2 * STACK_SIZE)
        dl_iterate_phdr(drop_thread_local_copy, NULL);
    uint64_t before = clock_now(), random = before | 1;
    uint64_t saved = clock_nanoseconds(), wait = NANOSECONDS_A_SECOND;
    for (nap(&random); LOAD(wanted); nap(&random)) {
        if (LOAD(spool_header->state) != SPOOL_RUNNING)
            break;
        uint64_t now = clock_mark(spool_header);
        sight_threads(now > before ? now - before : 0);
        before = now;
        /* More often at first, so that a short job that is killed leaves something too. */
        if (spool_needs_saving() && clock_nanoseconds() - saved >= wait) {
            saved = clock_nanoseconds();
            wait = 2 * wait < longest_wait ? 2 * wait : longest_wait;
            watcher_save_spool();
            before = clock_now();
        }
    }
    return unused;
}

/* A thread's stack also holds its copy of all THREADPRIVATE data. */
static int add_thread_local_size(struct dl_phdr_info *object, size_t size, void *total)
{
    (void)size;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        if (object->dlpi_phdr[i].p_type == PT_TLS)
            *(size_t *)total += object->dlpi_phdr[i].p_memsz + object->dlpi_phdr[i].p_align;
    }
    return 0;
}

static void start_watcher(void)
{
    stack_size = STACK_SIZE;
    dl_iterate_phdr(add_thread_local_size, &stack_size);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_size);
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    STORE(wanted, 1);
    int cause = pthread_create(&watcher, &attributes, watch, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    if (cause == 0)
        return;
    STORE(wanted, 0);
    errno = cause;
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
    if (--holders == 0 && LOAD(wanted)) {
        STORE(wanted, 0);
        syscall(SYS_futex, &wanted, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0);
        pthread_join(watcher, NULL);
    }
    pthread_mutex_unlock(&holders_lock);
}
