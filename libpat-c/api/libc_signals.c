/* Three functions of libc through which the program would otherwise notice, or bypass, PAT's signal handlers. */
#include "libpat-c/core/signals.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

static __typeof__(abort) *next_abort;
static __typeof__(signal) *next_signal;
static __typeof__(sigaction) *next_sigaction;

/* libc may come before PAT in the order of search. */
static void *from_libc(const char *name)
{
    void *next = dlsym(RTLD_NEXT, name);
    return next ? next : dlsym(RTLD_DEFAULT, name);
}

/* In advance, since they may be called in a signal handler; another library's constructor may come earlier still. */
__attribute__((constructor)) static void find_next(void)
{
    if (ACQUIRE(next_sigaction) != NULL)
        return;
    next_abort = from_libc("abort");
    next_signal = from_libc("signal");
    RELEASE(next_sigaction, from_libc("sigaction"));
}

/* gfortran's ABORT takes away any handler of SIGABRT first. */
EXPORTED void abort(void)
{
    signals_expect(SIGABRT);
    find_next();
    next_abort();
    _exit(128 + SIGABRT);
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's names are reserved */
EXPORTED sighandler_t signal(int number, sighandler_t handler)
{
    find_next();
    struct sigaction before = {.sa_handler = next_signal(number, handler)};
    signals_disguise(number, &before);
    return before.sa_handler;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's names are reserved */
EXPORTED int sigaction(int number, const struct sigaction *restrict action, struct sigaction *restrict before)
{
    find_next();
    int result = next_sigaction(number, action, before);
    if (result == 0 && before != NULL)
        signals_disguise(number, before);
    return result;
}
