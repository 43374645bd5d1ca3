#include "libpat-c/store/early_end.h"

#include "libpat-c/store/publish.h"
#include "rif/base/message.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

static const char *spool_in_hand;

void early_end_set_spool(const char *spool)
{
    spool_in_hand = spool;
}

/* Running out of memory ends the process from anywhere, also from inside a library. */
static void at_early_exit(int status, void *unused)
{
    (void)unused;
    publish_abandon();
    if (spool_in_hand == NULL)
        return;
    if (status != STATUS_FAILED && status != STATUS_USAGE)
        report_error("a library gave up, perhaps for want of memory; raise the memory limit");
    report_note("the data is still in %s", spool_in_hand);
    _exit(status == STATUS_USAGE ? status : STATUS_FAILED);
}

/* NOLINTBEGIN(bugprone-signal-handler): errno, mmap(), unlink() and writev() are safe there */
/* A library may have changed errno between the allocation that failed and its crash. */
static bool memory_is_short(void)
{
    const size_t ample = 16 << 20;
    return errno == ENOMEM ||
           mmap(NULL, ample, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED;
}

/* HDF5 does not always survive an allocation that fails. */
static void on_signal(int number)
{
    bool lacks_memory = (number == SIGSEGV || number == SIGABRT) && memory_is_short();
    publish_abandon();
    if (lacks_memory && spool_in_hand != NULL) {
        static char words[] = "pat_collect: error: out of memory; raise the memory limit; the data is still in ";
        struct iovec line[] = {{words, sizeof words - 1}, {(char *)spool_in_hand, strlen(spool_in_hand)}, {"\n", 1}};
        if (writev(STDERR_FILENO, line, COUNT_OF(line)) > 0)
            _exit(STATUS_FAILED);
    }
    signal(number, SIG_DFL);
    raise(number);
}
/* NOLINTEND(bugprone-signal-handler) */

void early_end_prepare(void)
{
    static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGSEGV, SIGABRT};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        if (signal(endings[i], on_signal) == SIG_IGN)
            signal(endings[i], SIG_IGN);
    }
    on_exit(at_early_exit, NULL);
    /* Neither a limit on file size nor a closed standard error may stop the work half-way. */
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
}
