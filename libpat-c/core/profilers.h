/* Which of the three profilers are on. A switch holds for all threads of the process. */
#ifndef PAT_CORE_PROFILERS_H
#define PAT_CORE_PROFILERS_H

#include "libpat-c/core/compiler.h"
#include "libpat-c/store/run.h"

extern INTERNAL uint32_t profilers_on; /* a sum of enum run_profiler */

HOT_INLINE bool profiler_is_on(enum run_profiler profiler)
{
    return LOAD(profilers_on) & profiler;
}

/* Turn on those that the settings make automatic. */
void profilers_start(void);

#endif
