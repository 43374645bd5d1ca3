/* Which of the three profilers are on. A switch holds for all threads of the process. */
#ifndef PAT_CORE_PROFILERS_H
#define PAT_CORE_PROFILERS_H

#include "libpat-c/core/compiler.h"
#include "libpat-c/store/run.h"
#include "libpat-c/store/spool_switches.h"

extern INTERNAL uint32_t profilers_on; /* a sum of enum run_profiler */
extern INTERNAL bool samples_paused;   /* the execution profiler takes none even while it is on */
extern INTERNAL struct spool_switches *switches;

enum wish {
    WISH_OFF,
    WISH_ON,
    WISH_TO_KNOW
};

HOT_INLINE bool profiler_is_on(enum run_profiler profiler)
{
    return LOAD(profilers_on) & profiler;
}

HOT_INLINE struct spool_switch *switch_of(enum run_profiler profiler)
{
    return &switches->of[profiler_index(profiler)];
}

/* Turn on those that the settings make automatic. The clock must have started. */
void profilers_start(void);

/* Any thread may call the rest, from outside the runtime. They keep errno. */

bool profiler_is_automatic(enum run_profiler profiler);
/* Turning it on first clears data that was dumped or discarded. Returns whether it was on before. */
bool profiler_turn(enum run_profiler profiler, bool on);
/* Discard its data. If it is on, it goes on; but if the next switch turns it on, the program has taken it to be off,
 * and it starts from nothing once more. */
void profiler_discard(enum run_profiler profiler);
/* Turn it off and write its data to the file NAME; all ranks call this together. False, after a warning, leaves the
 * data for the run's result. */
bool profiler_dump(enum run_profiler profiler, const char *name);

#endif
