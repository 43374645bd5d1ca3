#include "libpat-c/store/early_end.h"

#include "libpat-c/store/publish.h"
#include "rif/base/message.h"
#include "rif/base/shortage.h"

#include <signal.h>
#include <string.h>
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
        report_error("a library gave up, perhaps for want of memory; " MEMORY_REMEDY);
    report_note("the data is still in %s", spool_in_hand);
    _exit(status == STATUS_USAGE ? status : STATUS_FAILED);
}

/* NOLINTBEGIN(bugprone-signal-handler): unlink() and writev() are safe there */
static void at_crash(bool lacks_memory)
{
    publish_abandon();
    if (lacks_memory && spool_in_hand != NULL) {
        static char words[] = "pat_collect: note: the data is still in ";
        struct iovec line[] = {{words, sizeof words - 1}, {(char *)spool_in_hand, strlen(spool_in_hand)}, {"\n", 1}};
        (void)!writev(STDERR_FILENO, line, COUNT_OF(line));
    }
}

static void on_signal(int number)
{
    publish_abandon();
    signal(number, SIG_DFL);
    raise(number);
}
/* NOLINTEND(bugprone-signal-handler) */

void early_end_prepare(void)
{
    static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        if (signal(endings[i], on_signal) == SIG_IGN)
            signal(endings[i], SIG_IGN);
    }
    shortage_watch_with(at_crash);
    on_exit(at_early_exit, NULL);
    /* Neither a limit on file size nor a closed standard error may stop the work half-way. */
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
}
