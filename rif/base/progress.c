#include "rif/base/progress.h"

#include "rif/base/seconds.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#define QUIET_SECONDS 2.0
#define SECONDS_BETWEEN_LINES 0.1

static int width_shown;

void progress_show(size_t done, size_t total, const char *noun)
{
    static double due;
    double now = seconds_on(CLOCK_MONOTONIC);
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
