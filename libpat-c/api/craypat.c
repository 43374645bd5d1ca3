/* The CrayPat interface; see pat_api.h. */
#include "libpat-c/core/by_hand.h"
#include "libpat-c/core/events.h"
#include "libpat-c/core/profilers.h"
#include "libpat-c/core/suppression.h"
#include "libpat-c/core/twins.h"
#include "libpat-c/include/pat_api.h"

#include <stdarg.h>
#include <string.h>

enum {
    MOST_VALUES = 64
};

static bool turn(enum run_profiler profiler, int state)
{
    return state == PAT_STATE_QUERY ? profiler_is_on(profiler) : profiler_turn(profiler, state != PAT_STATE_OFF);
}

static enum wish wish_for(int state)
{
    return state == PAT_STATE_QUERY ? WISH_TO_KNOW : state == PAT_STATE_OFF ? WISH_OFF : WISH_ON;
}

int PAT_profiling_state(int state)
{
    return turn(PROFILER_EXECUTION, state);
}

int PAT_sampling_state(int state)
{
    if (state == PAT_STATE_QUERY)
        return !LOAD(samples_paused);
    return !__atomic_exchange_n(&samples_paused, state == PAT_STATE_OFF, __ATOMIC_RELAXED);
}

int PAT_tracing_state(int state)
{
    if (state != PAT_STATE_QUERY)
        events_pause_regions(state == PAT_STATE_OFF);
    turn(PROFILER_COMMUNICATION, state);
    return turn(PROFILER_EXECUTION, state);
}

int PAT_record(int state)
{
    bool was_on = turn(PROFILER_EVENTS, state);
    was_on |= turn(PROFILER_COMMUNICATION, state);
    return turn(PROFILER_EXECUTION, state) || was_on;
}

int PAT_record_ssp(int state)
{
    return twins_record_thread(wish_for(state));
}

int PAT_trace_function(const void *function, int state)
{
    return suppression_of_function(function, wish_for(state));
}

int PAT_trace_named(const char *name, int state)
{
    return suppression_of_name(name ? name : "", wish_for(state));
}

static void mark(const struct spool_region *region, int count, const int *values)
{
    int64_t wide[MOST_VALUES];
    count = values == NULL ? 0 : count < MOST_VALUES ? count : MOST_VALUES;
    for (int i = 0; i < count; i++)
        wide[i] = values[i];
    if (count > 0)
        events_mark(region->text, region->name_length, wide, (size_t)count);
}

int PAT_trace_user_v(const char *label, int count, const int *values)
{
    bool opens = label != NULL && label[strspn(label, " ")] != '\0';
    const struct spool_region *region = opens ? by_hand_open(label) : by_hand_innermost();
    if (region != NULL)
        mark(region, count, values);
    if (!opens)
        by_hand_close(region);
    return region != NULL;
}

int PAT_trace_user_l(const char *label, int count, ...)
{
    int values[MOST_VALUES] = {0};
    va_list list;
    va_start(list, count);
    for (int i = 0; i < count && i < MOST_VALUES; i++)
        values[i] = va_arg(list, int);
    va_end(list);
    return PAT_trace_user_v(label, count, values);
}

int PAT_trace_user(const char *label)
{
    return PAT_trace_user_v(label, 0, NULL);
}

static const struct spool_region *region_of_id[UINT16_MAX + 1];

int PAT_region_begin(int id, const char *label)
{
    const struct spool_region *region = id >= 0 && id <= UINT16_MAX && label && *label ? by_hand_open(label) : NULL;
    if (region != NULL && LOAD(region_of_id[id]) != region)
        RELEASE(region_of_id[id], region);
    return region != NULL;
}

int PAT_region_end(int id)
{
    const struct spool_region *region = id >= 0 && id <= UINT16_MAX ? ACQUIRE(region_of_id[id]) : NULL;
    by_hand_close(region);
    return region != NULL;
}
