/* How a spool tells when each profiler was on, and what became of its data: the body of a BLOCK_SWITCHES.
 *
 * Each profiler has a stopwatch that starts at the run's first tick and moves only while the profiler is on. It is one
 * word, so that no reader sees half a switch. */
#ifndef PAT_STORE_SPOOL_SWITCHES_H
#define PAT_STORE_SPOOL_SWITCHES_H

#include <stdbool.h>
#include <stdint.h>

enum {
    PROFILER_COUNT = 3
};

struct spool_switch {
    uint64_t watch;   /* while on, twice the ticks spent off, plus 1; while off, twice its reading */
    uint64_t cleared; /* its reading when the data was last cleared */
    uint32_t is_dumped, reserved;
};

/* In the order of enum run_profiler. */
struct spool_switches {
    struct spool_switch of[PROFILER_COUNT];
};

_Static_assert(sizeof(struct spool_switches) == 72, "format 1");

static inline unsigned profiler_index(uint32_t profiler)
{
    return profiler >> 1;
}

static inline bool watch_is_running(uint64_t watch)
{
    return watch & 1;
}

static inline uint64_t watch_reading(uint64_t watch, uint64_t tick)
{
    return watch_is_running(watch) ? tick - watch / 2 : watch / 2;
}

static inline uint64_t watch_showing(uint64_t reading, uint64_t tick, bool running)
{
    return running ? (tick > reading ? tick - reading : 0) * 2 + 1 : reading * 2;
}

/* Counters of two processors may be a little apart. */
static inline uint64_t ticks_between(uint64_t earlier, uint64_t later)
{
    return later > earlier ? later - earlier : 0;
}

/* What a thread has missed of the execution profiler's switches. Its open calls stayed as they were all the while. */
struct missed_switches {
    bool was_cleared;
    uint64_t off_ticks; /* that lie inside its timed open calls, and must not count */
    uint64_t on_ticks;  /* that its open calls should have got */
};

/* Up to TICK, for a thread that last saw the switch as WATCH and CLEARED. */
static inline struct missed_switches switches_missed(uint64_t watch, uint64_t cleared, const struct spool_switch *now,
                                                     uint64_t tick)
{
    uint64_t reading = watch_reading(now->watch, tick);
    if (cleared != now->cleared)
        return (struct missed_switches){.was_cleared = true, .on_ticks = ticks_between(now->cleared, reading)};
    if (watch_is_running(watch))
        return (struct missed_switches){.off_ticks = ticks_between(reading, watch_reading(watch, tick))};
    return (struct missed_switches){.on_ticks = ticks_between(watch_reading(watch, tick), reading)};
}

#endif
