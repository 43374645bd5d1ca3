/* A thread gets its signal stack from its first probe, but is sampled even if it meets none. A signal takes up to 12 KB
 * (with AMX), which a small stack may not have to spare; so such a thread gets a signal stack as it starts. */
#include "libpat-c/core/signals.h"
#include "libpat-c/intercept/interception.h"
#include "libpat-c/sample/claim.h"

#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    AMPLE_STACK = 256 << 10
};

typedef void *thread_routine(void *argument);

/* At the bottom of the signal stack. */
struct thread_start {
    thread_routine *routine;
    void *argument;
};

DEFINE_REAL(int, pthread_create, (pthread_t *, const pthread_attr_t *, thread_routine *, void *))
DECLARE_WRAPPER(int, pthread_create, (pthread_t *, const pthread_attr_t *, thread_routine *, void *));

static pthread_key_t stack_key;
static bool has_key;

/* All calls are by number: PAT's own sigaltstack() would take the stack for the program's, and others hook mmap(). */
static void free_stack(void *stack)
{
    int saved_errno = errno;
    syscall(SYS_munmap, stack, (long)SIGNAL_STACK_SIZE);
    errno = saved_errno;
}

static void end_thread(void *stack)
{
    stack_t present;
    claim_leave_thread();
    if (syscall(SYS_sigaltstack, NULL, &present) == 0 &&
        (present.ss_sp != stack || syscall(SYS_sigaltstack, &(stack_t){.ss_flags = SS_DISABLE}, NULL) == 0))
        free_stack(stack);
}

static void make_key(void)
{
    has_key = pthread_key_create(&stack_key, end_thread) == 0;
}

OUT_OF_LINE static void adopt_stack(void *stack)
{
    if (pthread_setspecific(stack_key, stack) == 0)
        syscall(SYS_sigaltstack, &(stack_t){.ss_sp = stack, .ss_size = SIGNAL_STACK_SIZE}, NULL);
    else
        free_stack(stack);
}

/* It ends in a tail call, and so is in no call stack. */
static void *begin_thread(void *stack)
{
    struct thread_start start = *(struct thread_start *)stack;
    adopt_stack(stack);
    return start.routine(start.argument);
}

/* Without ATTRIBUTES, or a size in them, libc answers with its default. */
OUT_OF_LINE static bool has_small_stack(const pthread_attr_t *attributes)
{
    size_t size = AMPLE_STACK;
    pthread_attr_t usual;
    if (attributes != NULL) {
        pthread_attr_getstacksize(attributes, &size);
    } else if (pthread_attr_init(&usual) == 0) {
        pthread_attr_getstacksize(&usual, &size);
        pthread_attr_destroy(&usual);
    }
    return size < AMPLE_STACK;
}

/* NULL if there is none to be had. */
OUT_OF_LINE static struct thread_start *make_stack(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    int saved_errno = errno;
    pthread_once(&once, make_key);
    long address = !has_key ? -1
                            : syscall(SYS_mmap, NULL, (long)SIGNAL_STACK_SIZE, (long)(PROT_READ | PROT_WRITE),
                                      (long)(MAP_PRIVATE | MAP_ANONYMOUS), -1L, 0L);
    errno = saved_errno;
    return address == -1 ? NULL : (struct thread_start *)address;
}

int wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, thread_routine *routine, void *argument)
{
    struct thread_start *start = claim_is_held() && has_small_stack(attributes) ? make_stack() : NULL;
    if (start == NULL)
        return real_pthread_create()(thread, attributes, routine, argument);
    *start = (struct thread_start){routine, argument};
    int failure = real_pthread_create()(thread, attributes, begin_thread, start);
    if (failure != 0)
        free_stack(start);
    return failure;
}
