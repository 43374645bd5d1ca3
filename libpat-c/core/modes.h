/* Which profilers are automatic, and whether the event log is a trace. */
#ifndef PAT_CORE_MODES_H
#define PAT_CORE_MODES_H

/* Fill these settings from -Mperf, EXPROF_SWITCHES and PAT_RT_EXPERIMENT. */
void modes_read(void);

#endif
