#include "rif/base/shortage.h"

#include "rif/base/memory.h"
#include "rif/base/message.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#define OUT_OF_MEMORY "out of memory; " MEMORY_REMEDY

static const int crashes[] = {SIGSEGV, SIGBUS, SIGABRT};
static struct sigaction former_actions[COUNT_OF(crashes)];
static void (*volatile tidy_up)(bool lacks_memory);

void die_of_memory(void)
{
    die(OUT_OF_MEMORY);
}

void die_if_out_of_memory(void)
{
    if (errno == ENOMEM)
        die_of_memory();
}

void die_if_library_lacked_memory(void)
{
    if (errno != ENOMEM)
        return;
    void *volatile plenty = malloc((size_t)1 << 30);
    if (plenty == NULL)
        die_of_memory();
    free(plenty);
    errno = 0;
}

/* NOLINTBEGIN(bugprone-signal-handler): errno, mmap() and writev() are safe there */
/* A library may have changed errno between the allocation that failed and its crash; a stack that cannot grow sets
 * none. */
static bool memory_is_short(void)
{
    const size_t ample = 16 << 20;
    return errno == ENOMEM ||
           mmap(NULL, ample, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED;
}

/* Returns only if memory is not to blame. */
static void end_if_short(void)
{
    static char words[] = ": error: " OUT_OF_MEMORY "\n";
    char *name = program_invocation_short_name;
    struct iovec line[] = {{name, strlen(name)}, {words, sizeof words - 1}};
    bool is_explained = memory_is_short() && writev(STDERR_FILENO, line, COUNT_OF(line)) > 0;
    if (tidy_up != NULL)
        tidy_up(is_explained);
    if (is_explained)
        _exit(STATUS_FAILED);
}

static void on_crash(int number)
{
    end_if_short();
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        sigaction(crashes[i], &former_actions[i], NULL);
    raise(number);
}
/* NOLINTEND(bugprone-signal-handler) */

/* HDF5 calls exit(-1), without a word, if it cannot set itself up. */
static void at_exit(int status, void *unused)
{
    (void)unused;
    if (status == -1)
        end_if_short();
}

void shortage_watch(void)
{
    /* The crash may be that of a stack which had no room to grow. */
    static char stack[64 << 10];
    static bool is_watching;
    if (is_watching)
        return;
    is_watching = true;
    on_exit(at_exit, NULL);
    stack_t former;
    if (sigaltstack(NULL, &former) == 0 && (former.ss_flags & SS_DISABLE))
        sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        sigaction(crashes[i], &(struct sigaction){.sa_handler = on_crash, .sa_flags = SA_ONSTACK}, &former_actions[i]);
}

void shortage_watch_with(void (*tidy)(bool lacks_memory))
{
    tidy_up = tidy;
    shortage_watch();
}
