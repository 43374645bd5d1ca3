/* -Mperf[=auto|=manual|=PROFILER[=auto|=manual],...], where a PROFILER is prof, comm or event. */
#ifndef PAT_DRIVER_MPERF_H
#define PAT_DRIVER_MPERF_H

#include <stdbool.h>

#define MPERF_PATTERN "-Mperf*"

enum mperf_profiler {
    MPERF_PROF,
    MPERF_COMM,
    MPERF_EVENT,
    MPERF_PROFILER_COUNT
};

/* A zeroed one stands for no -Mperf at all. */
struct mperf {
    bool given, trace;
    bool automatic[MPERF_PROFILER_COUNT];
};

/* Add one switch to those read before. Bad syntax ends the process. */
void mperf_read(struct mperf *setting, const char *word);
/* One warning about all that the runtime cannot do of SETTING. */
void mperf_warn(const struct mperf *setting);

#endif
