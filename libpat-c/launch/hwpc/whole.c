#include "libpat-c/launch/hwpc/whole.h"

#include "libpat-c/counters/plan/planning.h"
#include "libpat-c/launch/preload.h"
#include "libpat-c/store/counts.h"
#include "libpat-c/store/spool_gains.h"
#include "rif/base/message.h"
#include "rif/base/seconds.h"
#include "rif/kind.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

void whole_plan(struct whole *whole)
{
    plan_counters(&whole->plan, whole->events);
    char *lines = xstrdup(whole->warns_early ? whole->plan.refusals : ""), *rest = NULL;
    for (const char *line = strtok_r(lines, "\n", &rest); line != NULL; line = strtok_r(NULL, "\n", &rest))
        report_warning("cannot count %s", line);
    free(lines);
}

void whole_open(struct whole *whole, pid_t task, enum team_reach reach)
{
    for (uint32_t number = 0; number < whole->plan.team_count; number++) {
        struct whole_team team = {.number = number};
        if (team_open(&team.open, &whole->plan.teams[number], task, reach, NULL))
            ARRAY_PUSH(whole->teams, team);
        else if (errno != ESRCH)
            whole->open_errors[number] = errno;
    }
}

void whole_start_clock(struct whole *whole)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    whole->start = (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
    whole->began = seconds_on(CLOCK_MONOTONIC);
}

void whole_read_clock(struct whole *whole)
{
    whole->elapsed = seconds_on(CLOCK_MONOTONIC) - whole->began;
}

static void add_process(struct run *run, const struct whole *whole)
{
    char host[HOST_NAME_MAX + 1] = "", folder[PATH_MAX];
    gethostname(host, sizeof host - 1);
    char *id = xasprintf("%" PRIx64 "-%s-%d", (uint64_t)whole->start, host, (int)getpid());
    run->id = run_string(run, id);
    free(id);
    ARRAY_PUSH(run->processes, (struct run_process){.pe = whole->is_attached ? 0 : launcher_rank(),
                                                    .host = run_string(run, host),
                                                    .program = run_string(run, text_string(&whole->program)),
                                                    .command = run_string(run, text_string(&whole->command)),
                                                    .folder = run_string(run, getcwd(folder, PATH_MAX) ? folder : ""),
                                                    .pid = whole->pid,
                                                    .start = whole->start,
                                                    .elapsed = whole->elapsed,
                                                    .ending = whole->ending,
                                                    .ending_code = whole->ending_code < 0 ? 0 : whole->ending_code,
                                                    .profilers = PROFILER_EXECUTION,
                                                    .clock = run_string(run, "clock_gettime"),
                                                    .user_time = whole->usage.user_time,
                                                    .system_time = whole->usage.system_time});
}

static void add_region(struct run *run, double seconds)
{
    const char *nothing = run_string(run, "");
    ARRAY_PUSH(run->threads, (struct run_thread){.open_path = RUN_NONE});
    ARRAY_PUSH(run->regions, (struct run_region){run_string(run, "MAIN"), nothing, nothing, nothing,
                                                 .kind = KIND_SUBPROGRAM, .rif_id = -1});
    ARRAY_PUSH(run->paths, (struct run_path){.parent = RUN_NONE});
    ARRAY_PUSH(run->profile, (struct run_profile){.calls = 1, .time = seconds});
}

static void add_count(struct run *run, const char *name, const char *unit, double value)
{
    if (!isnan(value))
        ARRAY_PUSH(run->counts, (struct run_count){.counter = run_counter_row(run, name, unit), .value = value});
}

static struct spool_gain sum_over_threads(const struct whole *whole, const struct planned_counter *counter)
{
    struct spool_gain sum = {0};
    ARRAY_FOR(team, whole->teams) {
        struct team_reading reading;
        if (team->number != counter->team || !team_read(&team->open, &reading))
            continue;
        struct spool_gain gain = counter_reading(counter, &reading);
        sum = (struct spool_gain){sum.value + gain.value, sum.wanted + gain.wanted, sum.counted + gain.counted};
    }
    return sum;
}

/* NULL if the counter has a value. */
static char *explain_lack(const struct whole *whole, const struct planned_counter *counter, struct spool_gain gain)
{
    int error = whole->open_errors[counter->team];
    if (error == EACCES || error == EPERM)
        return xstrdup("the kernel keeps you out of this process; it must be your own, and not set-uid");
    if (error != 0)
        return explain_refusal(error, false);
    if (gain.wanted > 0 && gain.counted == 0)
        return xstrdup("it never had its turn on the hardware; ask for fewer events");
    if (gain.wanted == 0 && !whole->is_attached)
        return xstrdup("the kernel did not count this program; if it is set-uid or unreadable, count a copy");
    return NULL;
}

static void add_event(struct run *run, const struct whole *whole, const struct planned_counter *counter)
{
    struct spool_gain gain = sum_over_threads(whole, counter);
    char *lack = explain_lack(whole, counter, gain);
    if (lack != NULL) {
        char *line = xasprintf("%s: %s", counter->name, lack);
        run_add_refusals(run, line);
        free(line);
        free(lack);
        return;
    }
    /* A process that slept all the while has truly gained nothing. */
    add_count(run, counter->name, "", gain.wanted > 0 ? fmax(gain_estimate(&gain), 0) : 0);
    if (gain_is_partial(&gain))
        run_add_fact(run, 0, FACT_ESTIMATED_COUNTER, counter->name);
}

void whole_to_run(const struct whole *whole, struct run *run)
{
    add_process(run, whole);
    add_region(run, whole->elapsed);
    run_add_fact(run, RUN_NONE, FACT_WHOLE_RUN, "pat_hwpc");
    run_add_refusals(run, whole->plan.refusals);
    for (uint32_t i = 0; i < whole->plan.counter_count; i++)
        add_event(run, whole, &whole->plan.counters[i]);
    add_count(run, "user_time", "s", whole->usage.user_time);
    add_count(run, "system_time", "s", whole->usage.system_time);
    add_count(run, "minor_faults", "", whole->usage.minor_faults);
    add_count(run, "major_faults", "", whole->usage.major_faults);
    add_count(run, "waits", "", whole->usage.waits);
    add_count(run, "preemptions", "", whole->usage.preemptions);
    add_count(run, "peak_memory", "", whole->usage.peak_memory);
}

void whole_free(struct whole *whole)
{
    ARRAY_FOR(team, whole->teams)
        team_close(&team->open);
    ARRAY_FREE(whole->teams);
    text_free(&whole->program);
    text_free(&whole->command);
}
