#include "libpat-c/store/run.h"

const char *run_string(struct run *run, const char *string)
{
    return intern_string(&run->strings, string);
}

bool run_is_complete(const struct run *run)
{
    ARRAY_FOR(process, run->processes) {
        if (process->ending != ENDING_EXIT)
            return false;
    }
    return true;
}

bool run_is_running(const struct run *run)
{
    ARRAY_FOR(process, run->processes) {
        if (process->ending == ENDING_RUNNING)
            return true;
    }
    return false;
}

void run_free(struct run *run)
{
    ARRAY_FREE(run->processes);
    ARRAY_FREE(run->threads);
    ARRAY_FREE(run->regions);
    ARRAY_FREE(run->paths);
    ARRAY_FREE(run->profile);
    ARRAY_FREE(run->toggles);
    ARRAY_FREE(run->losses);
    intern_free(&run->strings);
    *run = (struct run){0};
}
