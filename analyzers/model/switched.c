#include "analyzers/model/switched.h"

#include "libpat-c/store/profiler_facts.h"

#include <math.h>

double *switched_seconds(const struct run *run, enum run_profiler profiler)
{
    double *seconds = xcalloc(run->processes.count, sizeof *seconds);
    for (size_t i = 0; i < run->processes.count; i++)
        seconds[i] = -1;
    struct fact_name name = profiler_fact_name(profiler, FACT_SECONDS);
    FOR_FACTS_NAMED(fact, run, name.text) {
        if (fact->process != RUN_NONE)
            seconds[fact->process] = fmin(strtod(fact->value, NULL), run->processes.items[fact->process].elapsed);
    }
    return seconds;
}

void switched_narrow_dump(struct run *run)
{
    uint32_t profiler = profilers_in(run);
    if (!run_is_dump(run) || (profiler != PROFILER_EXECUTION && profiler != PROFILER_COMMUNICATION))
        return;
    double *seconds = switched_seconds(run, profiler);
    for (size_t i = 0; i < run->processes.count; i++) {
        if (seconds[i] < 0)
            continue;
        struct run_process *process = &run->processes.items[i];
        process->elapsed = seconds[i];
        process->mpi_start = process->mpi_stop = process->upkeep = 0;
    }
    free(seconds);
}
