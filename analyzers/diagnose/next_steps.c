#include "analyzers/diagnose/next_steps.h"

#include "analyzers/diagnose/rerun.h"
#include "analyzers/diagnose/words.h"
#include "libpat-c/store/trace.h"
#include "rif/base/path.h"
#include "rif/base/text.h"
#include "rif/kind.h"

#include <math.h>
#include <string.h>

/* Of a thread's time in the probes. */
#define DISTORTING 0.05
/* No call costs more than so many timed ones, unless it reads counters. */
#define MOST_COST_OF_A_CALL 10

static void add_step(struct inquiry *inquiry, const char *reason, const char *command)
{
    ARRAY_PUSH(inquiry->diagnosis->steps, (struct next_step){reason, command});
}

static void add_rerun(struct inquiry *inquiry, const char *reason, const char *settings)
{
    char *command = rerun_command(inquiry->model, inquiry->survey.most_threads, settings);
    if (!rerun_is_whole(inquiry->model))
        reason = words(inquiry, "%s (put back the arguments that were not recorded)", reason);
    add_step(inquiry, reason, words(inquiry, "%s", command));
    free(command);
}

/* The thread whose probes took longest, or NULL. */
static const struct model_thread *most_probed(const struct model *model)
{
    const struct model_thread *most = NULL;
    for (size_t i = 0; i < model->everything.thread_count; i++) {
        const struct run_thread *threads = model->run.threads.items;
        if (most == NULL || threads[model->threads[i].row].overhead > threads[most->row].overhead)
            most = &model->threads[i];
    }
    return most;
}

struct probed_calls {
    double of_routines, of_libraries; /* no build can leave out the second kind */
};

static struct probed_calls count_calls(const struct model *model, const struct model_thread *thread)
{
    const struct run *run = &model->run;
    struct probed_calls calls = {0};
    for (size_t row = thread->first_profile; row < thread->end_profile; row++) {
        const struct run_profile *entry = &run->profile.items[row];
        if (kind_is_library_call(run->regions.items[run->paths.items[entry->path].region].kind))
            calls.of_libraries += (double)entry->calls;
        else
            calls.of_routines += (double)entry->calls;
    }
    return calls;
}

/* Whether so many CALLS can have cost half of THREAD's overhead. In a short job most of it lies in MPI_Init. */
static bool can_explain(const struct model *model, const struct model_thread *thread, double calls)
{
    double most = MOST_COST_OF_A_CALL * calls * model_process(model, thread)->timed_cost;
    return model->run.counters.count > 0 || most >= model->run.threads.items[thread->row].overhead / 2;
}

/* The next run takes the result's name, and knows nothing of the routines left out. So later builds need a copy. */
static void add_use(struct inquiry *inquiry)
{
    const struct model *model = inquiry->model;
    char *resolved = realpath(model->path, NULL);
    const char *path = resolved ? resolved : model->path;
    char *folder = path_folder(path);
    const char *copy =
        words(inquiry, "%s/use-%lld.prx", folder, (long long)(model->run.processes.items[0].start / 1000000));
    char *from = shell_word(path), *to = shell_word(copy);
    char *option = shell_word(words(inquiry, "-use=%s", copy)), *value = shell_word(option);
    add_step(inquiry,
             "Leave out the tiny routines that are called most: keep a copy of this run, name it in the -use option of "
             "fadapt, as this does for pat_fc, and build everything again",
             words(inquiry, "cp -RT %s %s && export PAT_FADAPT=\"$PAT_FADAPT \"%s", from, to, value));
    free(value);
    free(option);
    free(to);
    free(from);
    free(folder);
    free(resolved);
}

static void check_distortion(struct inquiry *inquiry)
{
    const struct model *model = inquiry->model;
    const struct model_thread *thread = most_probed(model);
    double overhead = thread != NULL ? model->run.threads.items[thread->row].overhead : 0;
    if (thread == NULL || !(overhead > DISTORTING * model->elapsed) || overhead < SHORTEST_LOSS)
        return;
    struct probed_calls calls = count_calls(model, thread);
    if (!can_explain(model, thread, calls.of_routines + calls.of_libraries))
        return;
    bool is_curable = can_explain(model, thread, calls.of_routines) &&
                      calls.of_libraries * model_process(model, thread)->timed_cost < overhead / 2;
    inquiry->diagnosis->distortion =
        words(inquiry,
              "Measuring distorted this run: the probes took %s of the wall time%s, mostly for %s. Times have that "
              "taken out, but %s.",
              percentage(fmin(overhead / model->elapsed, 1)).text,
              model->nodes.count > 1 ? words(inquiry, " on rank %u", thread->pe) : "",
              is_curable ? "tiny routines" : "very many calls of libraries",
              model->everything.thread_count > 1 ? "others may have waited for it"
                                                 : "small routines still seem slower than they are");
    if (is_curable)
        add_use(inquiry);
}

static bool has_finding(const struct diagnosis *diagnosis, const char *problem)
{
    ARRAY_FOR(finding, diagnosis->findings) {
        if (strcmp(finding->problem, problem) == 0)
            return true;
    }
    return false;
}

static void ask_for_trace(struct inquiry *inquiry)
{
    const struct diagnosis *diagnosis = inquiry->diagnosis;
    bool has_dropped = false;
    ARRAY_FOR(loss, inquiry->model->run.losses)
        has_dropped |= starts_with(loss->cause, EVENTS_DROPPED_WORDS);
    if (diagnosis->is_traced && has_dropped)
        add_rerun(inquiry, "For a whole trace, lift its limits, and run where the disk has room",
                  TRACE_SETTING " PAT_RT_TRACE_LIMIT=1T EXPROF_OPTS= PAT_RT_FUNCTION_MAX=");
    if (trace_has_regions(&inquiry->model->run) || inquiry->model->nodes.count < 2)
        return;
    double left = share_of_run(inquiry, accounts_cost_left(&inquiry->accounts, ROLE_MPI));
    if (has_finding(diagnosis, "load_imbalance") || has_finding(diagnosis, "communication") || left > LEAST_SHARE ||
        !inquiry->survey.knows_mpi_time)
        add_rerun(inquiry, "A profile cannot tell who waits for whom, where and when. A trace can", TRACE_SETTING);
}

static bool has_rows_of(const struct inquiry *inquiry, bool (*is_wanted)(const struct place_facts *))
{
    ARRAY_FOR(place, inquiry->places->all) {
        if (is_wanted(place))
            return true;
    }
    return false;
}

static bool is_openmp_call(const struct place_facts *place)
{
    return place->kind == KIND_OMP_CALL;
}

static bool is_frame(const struct place_facts *place)
{
    return place->kind == KIND_FRAME && place->region != RUN_NONE;
}

static double share_of_calls_from_nowhere(const struct inquiry *inquiry)
{
    double cost = 0;
    for (uint32_t i = 1; i < inquiry->places->all.count; i++) {
        const struct place_facts *place = place_at(inquiry->places, i);
        if (place->parent == WHOLE_PROGRAM &&
            (place->role == ROLE_MPI || place->role == ROLE_IO || place->role == ROLE_LOCK))
            cost += inquiry->survey.totals[i].cost;
    }
    return share_of_run(inquiry, cost);
}

static void ask_for_detail(struct inquiry *inquiry)
{
    if (inquiry->teams.loads.count > 0 && !inquiry->teams.sees_waits && !has_rows_of(inquiry, is_openmp_call))
        add_rerun(inquiry,
                  "Waiting at OpenMP's barriers and locks was not timed, and passes for work here. This run times it, "
                  "without a new build; fadapt's -prof:OMP also names each construct",
                  "PAT_RT_TRACE_GROUPS=omp");
    if (!inquiry->model->is_instrumented && inquiry->diagnosis->findings.count > 0 &&
        share_of_calls_from_nowhere(inquiry) > LEAST_SHARE && !has_rows_of(inquiry, is_frame))
        add_rerun(inquiry, "To see which routines make these calls, take call stacks",
                  "PAT_RT_EXPERIMENT=samp_cs_time");
}

void plan_next_steps(struct inquiry *inquiry)
{
    check_distortion(inquiry);
    ask_for_trace(inquiry);
    ask_for_detail(inquiry);
}
