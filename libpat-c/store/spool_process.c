/* The row of one process, with its facts and losses. */
#include "libpat-c/store/profiler_facts.h"
#include "libpat-c/store/spool_tables.h"

#include "libpat-c/store/start_facts.h"
#include "libpat-c/store/trace.h"

#include <stdio.h>

static const char *const clock_names[] = {
    [SPOOL_CLOCK_SYSTEM] = "clock_gettime", [SPOOL_CLOCK_TSC] = "tsc", [SPOOL_CLOCK_CNTVCT] = "cntvct"};

static const char *const loss_causes[LOSS_SLOTS] = {
    [LOSS_NO_ROOM] = CALLS_LOST_WORDS,
    [LOSS_REENTERED] = "probes were ignored, because their signal handler had interrupted PAT",
    [LOSS_MISSING_END] = "regions had no end call, and were closed with the region around them",
    [LOSS_STRAY_END] = "end calls were ignored, because their region was not open",
    [LOSS_UNKNOWN_TOGGLE] = "uses of a toggle were ignored, because it was not initialised",
    [LOSS_FOLDED_EARLY] = "paths of recursion were folded early to save memory, so inclusive times there may be low",
    [LOSS_EVENTS_DROPPED] = (EVENTS_DROPPED_WORDS ", because the event log had reached a limit or could not grow"),
    [LOSS_LABELS_DROPPED] = "labels of events were dropped, because their limit was reached",
    [LOSS_MPI_UNWRAPPED] = "process used MPI without PAT's wrappers, so its MPI calls count as its callers' own time",
    [LOSS_MPI_UNTRACKED] = "MPI operations lack their partner or bytes, because PAT could not follow them",
    [LOSS_SAMPLE_NO_ROOM] = "samples were dropped, because the spool had no room for them",
    [LOSS_NOT_SAMPLED] = "threads were not sampled to their end, because the system refused or the program uses SIGURG",
    [LOSS_NOT_COUNTED] = "threads lack counts, because their counters could not be opened or the program closed them",
    [LOSS_DUMP_FAILED] = "dumps could not be written, so their data was kept",
    [LOSS_UNKNOWN_GFORTRAN] = "Fortran statements lack their bytes, because PAT does not know this libgfortran",
    [LOSS_NO_WATCHER] = "PAT's own thread did not start, so estimates and the times of a killed run are less sure",
};

/* 0 for a TICK that never came. */
static double seconds_until(const struct spool_image *image, uint64_t tick)
{
    return tick > image->header.start_tick ? image_seconds(image, (double)(tick - image->header.start_tick)) : 0;
}

static uint64_t mpi_stop_tick(const struct spool_image *image)
{
    return image->job.start_tick != 0 && image->job.stop_tick == 0 ? image_last_tick(image) : image->job.stop_tick;
}

/* For the process whose row comes next. */
static void add_fact(struct run *run, const char *name, const char *value)
{
    run_add_fact(run, run->processes.count, name, value);
}

static void add_job_facts(struct run *run, const struct spool_image *image)
{
    const struct spool_job *job = &image->job;
    char text[32];
    uint64_t error = job->first.error > job->last.error ? job->first.error : job->last.error;
    snprintf(text, sizeof text, "%llu", (unsigned long long)error);
    if (error > 0)
        add_fact(run, "clock_error_ns", text);
    if ((job->flags & JOB_APART) && image->header.state == SPOOL_EXITED && !image->header.locked)
        add_fact(run, "data_ends_at", "MPI_Finalize");
    if (job->flags & JOB_ABORTED)
        add_fact(run, "ended_by", "MPI_Abort");
}

/* The first process's, since ranks seldom differ. */
static void add_circumstances(struct run *run, const struct spool_image *image)
{
    run_add_fact_lines(run, 0, SPOOL_FACT_ENVIRONMENT, image_fact(image, SPOOL_FACT_ENVIRONMENT));
    static const char *const starts[] = {FACT_LAUNCHER, FACT_PAT_RUN, FACT_INPUT};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        if (*image_fact(image, starts[i]) != '\0')
            add_fact(run, starts[i], image_fact(image, starts[i]));
    }
}

void spool_add_process(struct run *run, const struct spool_image *image)
{
    add_job_facts(run, image);
    if (run->processes.count == 0)
        add_circumstances(run, image);
    if (image->job.world_size == 0 && *image_fact(image, SPOOL_FACT_WITHIN_JOB) != '\0')
        add_fact(run, FACT_WITHIN_JOB, "yes");
    if (*image_fact(image, "io") != '\0')
        add_fact(run, "io", "off");
    const struct spool_header *header = &image->header;
    for (size_t i = 0; i < LOSS_SLOTS; i++) {
        const char *cause = loss_causes[i] ? loss_causes[i] : "losses of a kind that only a newer PAT can name";
        run_add_loss(run, run->processes.count, cause, header->losses[i]);
    }
    run_add_loss(
        run, run->processes.count,
        "parts of the spool were blank, as after a crash of its host or a bad copy, so samples or bytes are missing",
        image_count_holes(image));
    ARRAY_PUSH(run->processes,
               (struct run_process){
                   .pe = header->pe,
                   .host = run_string(run, image_fact(image, "host")),
                   .program = run_string(run, image_fact(image, "program")),
                   .command = run_string(run, image_fact(image, "command")),
                   .folder = run_string(run, image_fact(image, "folder")),
                   .pid = header->pid,
                   .start = image_time(image, header->start_tick),
                   .elapsed = image_seconds(image, (double)(image_last_tick(image) - header->start_tick)),
                   .ending = image->ending,
                   .ending_code = header->code,
                   .world_size = image->job.world_size,
                   .mpi_start = seconds_until(image, image->job.start_tick),
                   .mpi_stop = seconds_until(image, mpi_stop_tick(image)),
                   .profilers = header->profilers,
                   .clock = run_string(run, clock_names[header->clock]),
                   .timed_cost = image_seconds(image, (double)header->costs.timed / SPOOL_COST_SCALE),
                   .inside_cost = image_seconds(image, (double)header->costs.inside / SPOOL_COST_SCALE),
                   .counted_cost = image_seconds(image, (double)header->costs.counted / SPOOL_COST_SCALE),
                   .upkeep = (double)header->upkeep / 1e9,
               });
}
