#include "analyzers/model/find.h"

#include "libpat-c/store/profiler_facts.h"
#include "libpat-c/store/result.h"
#include "libpat-c/store/spool.h"
#include "rif/base/file.h"
#include "rif/base/message.h"
#include "rif/base/path.h"
#include "rif/base/system.h"
#include "rif/base/text.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* What decides between candidates, the weightiest first; more is better. The last three part the forms of one run: a
 * result made while it was going, its spool, its final result. */
enum criterion {
    HAS_CONTENTS,
    IS_THAT_PROGRAM, /* the very file, not just one of that name */
    START,
    FINALITY,
    ELAPSED,
    SHORTNESS, /* exprof.prx before exprof.1.prx, and a result before its spool */
    CRITERION_COUNT
};

struct candidate {
    char *path;
    long double merits[CRITERION_COUNT];
};

/* When an MPI job ran, in nanoseconds since 1970. */
struct job_span {
    long double start, end;
};

struct search {
    const char *program;
    const char *started_in; /* NULL for anywhere */
    struct candidate best, latest_damaged;
    ARRAY(struct job_span) jobs;
    ARRAY(struct candidate) within_jobs; /* put off until the jobs are known */
};

bool names_program(const char *program, const char *recorded)
{
    return strcmp(path_base(program), path_base(recorded)) == 0 || is_same_place(program, recorded);
}

static bool has_result_suffix(const char *name)
{
    return ends_with(name, ".prx") || ends_with(name, ".prc") || ends_with(name, ".pre");
}

static bool has_spool_infix(const char *name)
{
    return strstr(path_base(name), ".spool.") != NULL;
}

bool names_data(const char *word)
{
    struct stat status;
    if (has_result_suffix(word) || has_spool_infix(word) || result_recognise(word))
        return true;
    if (stat(word, &status) != 0)
        return false;
    if (!S_ISDIR(status.st_mode))
        return !S_ISREG(status.st_mode) || (status.st_mode & S_IXUSR) == 0;
    /* A program often has the name of the folder that holds its source. */
    char *run = find_last_run(".", word);
    bool is_program = run != NULL;
    free(run);
    return !is_program;
}

static bool is_better(const struct candidate *one, const struct candidate *other)
{
    if (other->path == NULL)
        return true;
    for (size_t i = 0; i < CRITERION_COUNT; i++) {
        if (one->merits[i] != other->merits[i])
            return one->merits[i] > other->merits[i];
    }
    return strcmp(one->path, other->path) > 0; /* .prx before its links */
}

static void keep_better(struct candidate *kept, struct candidate candidate)
{
    if (!is_better(&candidate, kept))
        return;
    free(kept->path);
    *kept = candidate;
    kept->path = xstrdup(candidate.path);
}

/* The end of a process that was cut short is known only roughly. */
static void note_job(struct search *search, const struct run_process *process)
{
    double seconds = process->elapsed + (process->ending == ENDING_EXIT ? 0 : 60);
    if (process->world_size > 0)
        ARRAY_PUSH(search->jobs, (struct job_span){process->start, process->start + seconds * 1e9L});
}

/* A serial program that a rank has started is a later run than the job, but not the one that the user made. */
static void weigh_those_within_jobs(struct search *search)
{
    ARRAY_FOR(candidate, search->within_jobs) {
        bool is_child = false;
        ARRAY_FOR(job, search->jobs)
            is_child |= job->start <= candidate->merits[START] && candidate->merits[START] <= job->end;
        if (!is_child)
            keep_better(&search->best, *candidate);
        free(candidate->path);
    }
    ARRAY_FREE(search->within_jobs);
    ARRAY_FREE(search->jobs);
}

static void weigh_run(struct search *search, char *path, const struct run *run, bool is_spool)
{
    int finality = run_is_dump(run) ? -1 : run_is_running(run) ? is_spool : 2;
    ARRAY_FOR(process, run->processes) {
        if ((search->program != NULL && !names_program(search->program, process->program)) ||
            (search->started_in != NULL && !is_same_place(search->started_in, process->folder)))
            continue;
        struct candidate candidate = {.path = path};
        candidate.merits[HAS_CONTENTS] = 1;
        candidate.merits[IS_THAT_PROGRAM] = is_same_place(search->program, process->program);
        candidate.merits[START] = process->start;
        candidate.merits[FINALITY] = finality;
        candidate.merits[ELAPSED] = is_spool ? 0 : process->elapsed;
        candidate.merits[SHORTNESS] = -(long double)strlen(path);
        note_job(search, process);
        if (process->world_size == 0 && run_fact_value(run, FACT_WITHIN_JOB) != NULL) {
            candidate.path = xstrdup(path);
            ARRAY_PUSH(search->within_jobs, candidate);
        } else {
            keep_better(&search->best, candidate);
        }
    }
}

/* The run of an unreadable file started before the file last changed. */
static void weigh_damaged(struct search *search, char *path)
{
    struct stat status;
    if (search->started_in != NULL || stat(path, &status) != 0 || access(path, R_OK) != 0)
        return;
    struct candidate candidate = {.path = path};
    /* An empty NAME.N.prx is a collector's claim on that name. */
    bool is_claim = status.st_size == 0 && strchr(path_base(path), '.') != strrchr(path, '.');
    candidate.merits[HAS_CONTENTS] = !is_claim;
    candidate.merits[START] = status.st_mtim.tv_sec * 1e9L + status.st_mtim.tv_nsec;
    keep_better(&search->latest_damaged, candidate);
}

static bool is_link(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

static void weigh(struct search *search, char *path)
{
    struct run run = {0};
    bool is_spool = spool_recognise(path);
    if (access(path, R_OK) != 0 && errno == EACCES && search->started_in == NULL && !is_link(path))
        report_warning("%s is passed over, since you may not read it; it may be a later run", path);
    else if (is_spool ? spool_peek(path, &run) : result_peek(path, &run))
        weigh_run(search, path, &run, is_spool);
    else if (is_spool || ends_with(path, ".prx")) /* other tools name files .pre too */
        weigh_damaged(search, path);
    run_free(&run);
}

static void scan(struct search *search, const char *folder)
{
    DIR *listing = folder_open(folder);
    if (listing == NULL)
        return;
    const char *separator = ends_with(folder, "/") ? "" : "/";
    for (struct dirent *entry; (entry = readdir(listing)) != NULL;) {
        const char *name = entry->d_name;
        if (starts_with(name, "._") || (!has_result_suffix(name) && !has_spool_infix(name)))
            continue; /* macOS leaves ._NAME beside each file that it copies */
        char *path = strcmp(folder, ".") == 0 ? xstrdup(name) : xasprintf("%s%s%s", folder, separator, name);
        weigh(search, path);
        free(path);
    }
    closedir(listing);
}

/* In a folder that several users write, the last run may be anyone's. */
static void warn_if_anothers(const char *path)
{
    struct stat file, above;
    char *folder = path_folder(path);
    if (lstat(path, &file) == 0 && stat(folder, &above) == 0 && (above.st_mode & (S_IWGRP | S_IWOTH)) &&
        file.st_uid != geteuid())
        report_warning("the last run here, %s, is another user's; name a result to read your own", path);
    free(folder);
}

char *find_last_run(const char *folder, const char *program)
{
    static const char *const variables[] = {"PAT_RT_SPOOL_DIR", "PAT_RT_EXPFILE_DIR"};
    struct search search = {.program = program};
    scan(&search, folder);
    search.started_in = folder;
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *elsewhere = getenv(variables[i]);
        if (elsewhere != NULL && !is_same_place(elsewhere, folder))
            scan(&search, elsewhere);
    }
    weigh_those_within_jobs(&search);
    struct candidate damaged = search.latest_damaged;
    damaged.merits[IS_THAT_PROGRAM] = search.best.merits[IS_THAT_PROGRAM];
    if (damaged.path != NULL)
        keep_better(&search.best, damaged);
    free(damaged.path);
    if (search.best.path != NULL)
        warn_if_anothers(search.best.path);
    return search.best.path;
}
