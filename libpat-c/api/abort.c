/* gfortran's ABORT takes away every handler of SIGABRT before it calls abort(), so the run has to end here instead. */
#include "libpat-c/core/signals.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static void (*next_abort)(void);

/* In advance, since abort() may be called with the dynamic loader or the heap in any state. */
__attribute__((constructor)) static void find_next_abort(void)
{
    next_abort = (void (*)(void))dlsym(RTLD_NEXT, "abort");
}

EXPORTED void abort(void)
{
    signals_expect(SIGABRT);
    if (next_abort == NULL)
        find_next_abort();
    if (next_abort != NULL)
        next_abort();
    _exit(128 + SIGABRT);
}
