/* Which profilers are automatic, and whether the event log is a trace. */
#ifndef PAT_CORE_MODES_H
#define PAT_CORE_MODES_H

#include <stdbool.h>

/* True in a test program of a build system. */
bool program_is_trial(void);

/* Fill these settings from -Mperf, EXPROF_SWITCHES and PAT_RT_EXPERIMENT. */
void modes_read(void);

#endif
