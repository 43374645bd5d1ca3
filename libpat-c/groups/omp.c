/* The group omp: the entry points of libgomp that the compiler's code calls. */
#include "libpat-c/groups/wrapper.h"

/* The body of a parallel region is the program's own code, so only the team's start and end are calls. */
struct team {
    void (*body)(word data);
    word data;
    const void *caller;
    const char *master; /* its copy of thread_mark */
    struct library_call call;
};

static const struct library_routine team_end = {"GOMP_parallel_end", KIND_OMP_CALL};
static THREAD_LOCAL char thread_mark;

static void run_body(struct team *team)
{
    bool is_master = team->master == &thread_mark;
    if (is_master)
        pat_private_groups.call_end(team->call, NULL);
    team->body(team->data);
    if (is_master)
        team->call = pat_private_groups.call_begin(&team_end, team->caller);
}

#define TEAM_CALL(symbol)                                                                                              \
    WRAPPER(symbol, KIND_OMP_CALL)                                                                                     \
    {                                                                                                                  \
        wrapped_function *next = wrapped_next(&wrapped_##symbol);                                                      \
        struct team team = {(void (*)(word))a, b, CALLER, &thread_mark,                                                \
                            pat_private_groups.call_begin(&wrapped_##symbol.routine, CALLER)};                         \
        word result = next((word)run_body, (word)&team, LATER_ARGUMENTS);                                              \
        pat_private_groups.call_end(team.call, NULL);                                                                  \
        return result;                                                                                                 \
    }

#define OMP_CALL(symbol) WRAP(symbol, KIND_OMP_CALL)

#define SCHEDULE(name)                                                                                                 \
    TEAM_CALL(GOMP_parallel_loop_##name)                                                                               \
    OMP_CALL(GOMP_loop_##name##_start)                                                                                 \
    OMP_CALL(GOMP_loop_##name##_next)                                                                                  \
    OMP_CALL(GOMP_loop_ull_##name##_start)                                                                             \
    OMP_CALL(GOMP_loop_ull_##name##_next)

TEAM_CALL(GOMP_parallel)
TEAM_CALL(GOMP_parallel_sections)
SCHEDULE(dynamic)
SCHEDULE(guided)
SCHEDULE(runtime)
SCHEDULE(nonmonotonic_dynamic)
SCHEDULE(nonmonotonic_guided)
SCHEDULE(nonmonotonic_runtime)
SCHEDULE(maybe_nonmonotonic_runtime)
OMP_CALL(GOMP_loop_end)
OMP_CALL(GOMP_loop_end_nowait)
OMP_CALL(GOMP_barrier)
OMP_CALL(GOMP_critical_start)
OMP_CALL(GOMP_critical_end)
OMP_CALL(GOMP_critical_name_start)
OMP_CALL(GOMP_critical_name_end)
OMP_CALL(GOMP_atomic_start)
OMP_CALL(GOMP_atomic_end)
OMP_CALL(GOMP_ordered_start)
OMP_CALL(GOMP_ordered_end)
OMP_CALL(GOMP_single_start)
OMP_CALL(GOMP_single_copy_start)
OMP_CALL(GOMP_single_copy_end)
OMP_CALL(GOMP_sections_start)
OMP_CALL(GOMP_sections_next)
OMP_CALL(GOMP_sections_end)
OMP_CALL(GOMP_sections_end_nowait)
OMP_CALL(GOMP_taskwait)
OMP_CALL(GOMP_taskgroup_end)
OMP_CALL(omp_set_lock)
OMP_CALL(omp_set_lock_)
OMP_CALL(omp_unset_lock)
OMP_CALL(omp_unset_lock_)
OMP_CALL(omp_test_lock)
OMP_CALL(omp_test_lock_)
