#include "libpat-c/core/own_thread.h"

#include "libpat-c/core/clock.h"
#include "libpat-c/core/signals.h"
#include "libpat-c/core/upkeep.h"
#include "libpat-c/store/aside.h"

#include <errno.h>
#include <link.h>
#include <linux/futex.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    STACK_SIZE = 256 << 10,
    PATIENCE_MS = 1000,
    NAPS_A_BOOKING = 16 /* which costs a system call */
};

/* Only its presence matters: a sanitizer keeps large thread-local data, which it uses in our threads too. */
EXPORTED __attribute__((weak)) void __sanitizer_print_stack_trace(void);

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

static void *begin(void *context)
{
    struct own_thread *thread = context;
    thread->id = (pid_t)syscall(SYS_gettid);
    thread->naps = thread->booked = 0;
    pthread_setname_np(pthread_self(), thread->name);
    if (thread->stack_size > 2 * STACK_SIZE && __sanitizer_print_stack_trace == NULL)
        dl_iterate_phdr(drop_thread_local_copy, NULL);
    thread->work();
    return NULL;
}

bool own_thread_start(struct own_thread *thread)
{
    thread->stack_size = STACK_SIZE;
    dl_iterate_phdr(add_thread_local_size, &thread->stack_size);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, thread->stack_size);
    sigset_t all, before;
    sigfillset(&all);
    signals_change_mask(SIG_SETMASK, &all, &before);
    STORE(thread->wanted, true);
    int cause = pthread_create(&thread->handle, &attributes, begin, thread);
    signals_change_mask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    if (cause == 0) {
        aside_count_own_threads(1);
        return true;
    }
    STORE(thread->wanted, false);
    errno = cause;
    return false;
}

void own_thread_stop(struct own_thread *thread)
{
    if (!__atomic_exchange_n(&thread->wanted, false, __ATOMIC_SEQ_CST))
        return;
    aside_count_own_threads(-1);
    own_thread_wake(thread);
    pthread_join(thread->handle, NULL);
    /* The kernel counts it a little longer; under a debugger, until that has heard of its end. */
    for (int waited = 0; waited < PATIENCE_MS && syscall(SYS_tgkill, getpid(), thread->id, 0) == 0; waited++)
        syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = NANOSECONDS_A_SECOND / 1000}, NULL);
}

bool own_thread_nap(struct own_thread *thread, uint64_t nanoseconds)
{
    if (thread->naps++ % NAPS_A_BOOKING == 0)
        thread->booked = upkeep_add(CLOCK_THREAD_CPUTIME_ID, thread->booked);
    struct timespec length = timespec_of(nanoseconds);
    syscall(SYS_futex, &thread->woken, FUTEX_WAIT_PRIVATE, 0, &length, NULL, 0);
    __atomic_exchange_n(&thread->woken, 0, __ATOMIC_SEQ_CST);
    return LOAD(thread->wanted);
}

void own_thread_wake(struct own_thread *thread)
{
    if (__atomic_exchange_n(&thread->woken, 1, __ATOMIC_SEQ_CST) == 0)
        syscall(SYS_futex, &thread->woken, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0);
}
