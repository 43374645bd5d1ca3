#include "rif/base/progress.h"

#include <errno.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define QUIET_SECONDS 2.0
#define SECONDS_BETWEEN_LINES 0.1

static int width_shown;

void progress_show(size_t done, size_t total, const char *noun)
{
    static double due;
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    double now = (double)time.tv_sec + (double)time.tv_nsec / 1e9;
    if (done == 0)
        due = now + QUIET_SECONDS;
    if (now < due || !isatty(STDERR_FILENO))
        return;
    due = now + SECONDS_BETWEEN_LINES;
    width_shown = fprintf(stderr, "%s: %zu of %zu %s\r", program_invocation_short_name, done, total, noun);
}

void progress_clear(void)
{
    if (width_shown > 0)
        fprintf(stderr, "%*s\r", width_shown - 1, "");
    width_shown = 0;
}
