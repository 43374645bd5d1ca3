#include "libpat-c/core/signals.h"

#include "libpat-c/core/ending.h"
#include "libpat-c/core/storage.h"

#include <errno.h>
#include <stdbool.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifndef AT_MINSIGSTKSZ
#define AT_MINSIGSTKSZ 51
#endif

enum {
    FATAL_HANDLER_ROOM = 48 << 10,
    USUAL_SIGNAL_FRAME = 4 << 10
};

/* A signal without a cause gets no traceback: `program | head` is no failure. */
static const struct {
    int number;
    const char *cause;
} fatal_signals[] = {
    {SIGSEGV, "segmentation fault (SIGSEGV)"},
    {SIGBUS, "bus error (SIGBUS)"},
    {SIGFPE, "arithmetic exception (SIGFPE)"},
    {SIGILL, "illegal instruction (SIGILL)"},
    {SIGABRT, "aborted (SIGABRT)"},
    {SIGTRAP, "trap (SIGTRAP)"},
    {SIGSYS, "bad system call (SIGSYS)"},
    {SIGXCPU, "processor time limit (SIGXCPU)"},
    {SIGXFSZ, "file size limit (SIGXFSZ)"},
    {SIGTERM, "terminated (SIGTERM)"},
    {SIGINT, "interrupted (SIGINT)"},
    {SIGQUIT, "quit (SIGQUIT)"},
    {SIGHUP, "hangup (SIGHUP)"},
    {SIGALRM, "alarm (SIGALRM)"},
    {SIGUSR1, "user signal (SIGUSR1)"},
    {SIGUSR2, "user signal (SIGUSR2)"},
    {SIGPIPE, NULL},
};

enum {
    FATAL_COUNT = sizeof fatal_signals / sizeof *fatal_signals
};

static struct sigaction displaced[FATAL_COUNT];

static THREAD_LOCAL void *signal_stack;
static size_t smallest_stack = SIZE_MAX;

static struct sigaction action_of(int number)
{
    struct sigaction action = {.sa_handler = SIG_IGN};
    __sigaction(number, NULL, &action);
    return action;
}

/* NUMBER's place in fatal_signals, or the last. */
static size_t index_of(int number)
{
    size_t i = 0;
    while (i < FATAL_COUNT - 1 && fatal_signals[i].number != number)
        i++;
    return i;
}

void signals_expect(int number)
{
    if (action_of(number).sa_handler == SIG_DFL)
        ending_by_signal(number, fatal_signals[index_of(number)].cause);
}

static void on_fatal_signal(int number)
{
    size_t i = index_of(number);
    /* The program has copied our handler to a signal of its own choice. */
    if (fatal_signals[i].number != number)
        return;
    /* A later handler may have found ours past the wrappers and call it; it would not have called the default. */
    if (action_of(number).sa_handler != on_fatal_signal && displaced[i].sa_handler == SIG_DFL)
        return;
    int saved_errno = errno;
    ending_by_signal(number, fatal_signals[i].cause);
    /* Blocked for now, it arrives on our return, just where the first one did. */
    sigaction(number, &displaced[i], NULL);
    raise(number);
    errno = saved_errno;
}

void signals_disguise(int number, struct sigaction *action)
{
    if (action->sa_handler == on_fatal_signal)
        *action = displaced[index_of(number)];
}

/* gfortran's handler prints a backtrace and dies. It has no public name, but nothing else takes just these signals. */
static sighandler_t backtrace_handler(void)
{
    sighandler_t handler = action_of(SIGTRAP).sa_handler;
    bool is_gfortran = handler != SIG_IGN && handler == action_of(SIGSYS).sa_handler &&
                       handler == action_of(SIGXFSZ).sa_handler && handler != action_of(SIGTERM).sa_handler;
    return is_gfortran ? handler : SIG_DFL;
}

int signals_stack_flag(size_t room)
{
    int saved_errno = errno;
    size_t frame = getauxval(AT_MINSIGSTKSZ);
    errno = saved_errno;
    return LOAD(smallest_stack) >= room + (frame > USUAL_SIGNAL_FRAME ? frame : USUAL_SIGNAL_FRAME) ? SA_ONSTACK : 0;
}

static void catch_signal(int number)
{
    struct sigaction ours = {.sa_handler = on_fatal_signal,
                             .sa_flags = signals_stack_flag(FATAL_HANDLER_ROOM) | SA_RESTART};
    sigemptyset(&ours.sa_mask);
    sigaction(number, &ours, NULL);
}

void signals_expect_stack(size_t size)
{
    size_t smallest = LOAD(smallest_stack);
    do {
        if (size >= smallest)
            return;
    } while (!__atomic_compare_exchange_n(&smallest_stack, &smallest, size, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
    for (size_t i = 0; i < FATAL_COUNT && signals_stack_flag(FATAL_HANDLER_ROOM) == 0; i++) {
        if (action_of(fatal_signals[i].number).sa_handler == on_fatal_signal)
            catch_signal(fatal_signals[i].number);
    }
}

void signals_change_mask(int how, const sigset_t *set, sigset_t *before)
{
    syscall(SYS_rt_sigprocmask, how, set, before, _NSIG / 8);
}

void signals_catch(void)
{
    static bool caught;
    /* The kernel spares process 1 the signals that it does not handle. */
    if (likely(LOAD(caught)) || __atomic_exchange_n(&caught, true, __ATOMIC_RELAXED) || getpid() == 1)
        return;
    sighandler_t also_fatal = backtrace_handler();
    for (size_t i = 0; i < FATAL_COUNT; i++) {
        displaced[i] = action_of(fatal_signals[i].number);
        if (displaced[i].sa_handler == SIG_DFL || displaced[i].sa_handler == also_fatal)
            catch_signal(fatal_signals[i].number);
    }
}

void signals_prepare_thread(void)
{
    stack_t present;
    if (sigaltstack(NULL, &present) != 0 || !(present.ss_flags & SS_DISABLE))
        return;
    signal_stack = storage_private(SIGNAL_STACK_SIZE);
    if (signal_stack != NULL)
        sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = SIGNAL_STACK_SIZE}, NULL);
}

void signals_release_thread(void)
{
    void *ours = signal_stack;
    signal_stack = NULL;
    stack_t present;
    if (ours == NULL || sigaltstack(NULL, &present) != 0)
        return;
    /* UCX hooks munmap() with a spin lock, on which threads that end together can burn minutes. */
    if (present.ss_sp != ours || sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL) == 0)
        syscall(SYS_munmap, ours, SIGNAL_STACK_SIZE);
}
