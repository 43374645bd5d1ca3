#include "libpat-c/store/sis/folder.h"

#include "libpat-c/store/rows.h"
#include "libpat-c/store/sis/tree.h"
#include "rif/base/file.h"
#include "rif/base/hash.h"
#include "rif/base/message.h"
#include "rif/base/path.h"
#include "rif/base/progress.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define ID_PREFIX "sis-"

enum {
    LOG_LIMIT_MB = 32
};

static int compare_entries(const void *left, const void *right)
{
    const struct sis_log_name *a = &((const struct sis_entry *)left)->name,
                              *b = &((const struct sis_entry *)right)->name;
    if (a->process != b->process)
        return a->process < b->process ? -1 : 1;
    int order = strcmp(a->host, b->host);
    return order != 0 ? order : (a->thread > b->thread) - (a->thread < b->thread);
}

bool sis_list(const char *folder, struct sis_listing *listing)
{
    DIR *files = folder_open(folder);
    if (files == NULL)
        return false;
    struct sis_log_name name;
    for (struct dirent *file; (file = readdir(files)) != NULL;) {
        if (sis_log_name_parse(file->d_name, &name))
            ARRAY_PUSH(listing->entries, (struct sis_entry){xasprintf("%s/%s", folder, file->d_name), name});
    }
    closedir(files);
    ARRAY_SORT(listing->entries, compare_entries);
    return true;
}

void sis_listing_free(struct sis_listing *listing)
{
    ARRAY_FOR(entry, listing->entries) {
        free(entry->path);
        free(entry->name.host);
    }
    ARRAY_FREE(listing->entries);
}

static bool names_all_logs(const char *path)
{
    return strcmp(path_base(path), SIS_ALL_LOGS) == 0;
}

/* The folder of the logs that PATH names, which the caller frees; errno is 0 unless it could not be listed. */
static char *list_named(const char *path, struct sis_listing *listing)
{
    struct sis_log_name name;
    bool is_one = sis_log_name_parse(path_base(path), &name);
    char *folder = is_one || names_all_logs(path) ? path_folder(path) : xstrdup(path);
    if (is_one)
        ARRAY_PUSH(listing->entries, (struct sis_entry){xstrdup(path), name});
    if (is_one || sis_list(folder, listing))
        errno = 0;
    return folder;
}

bool sis_logs_recognise(const char *path)
{
    struct sis_listing listing = {0};
    free(list_named(path, &listing));
    bool found = listing.entries.count > 0 || names_all_logs(path);
    sis_listing_free(&listing);
    return found;
}

struct reading {
    struct sis_tree tree;
    const char *folder;
    uint64_t digest;
};

static void add_thread(struct reading *reading, const struct sis_log_name *name)
{
    struct run *run = reading->tree.run;
    const char *host = run_string(run, name->host), *none = run_string(run, "");
    const struct run_process *last = run->processes.count > 0 ? &ARRAY_LAST(run->processes) : NULL;
    if (last == NULL || last->pe != name->process || last->host != host)
        ARRAY_PUSH(run->processes, (struct run_process){.pe = name->process,
                                                        .host = host,
                                                        .program = none,
                                                        .command = run_string(run, "not named in SISPROFILING logs"),
                                                        .folder = reading->folder,
                                                        .profilers = PROFILER_EXECUTION,
                                                        .clock = none});
    ARRAY_PUSH(run->threads,
               (struct run_thread){.process = run_last_process(run), .number = name->thread, .open_path = RUN_NONE});
}

/* A log is written at the end, and a process has lived at least as long as the probes of any of its threads. */
static void date_process(struct run *run, size_t first_row, time_t written)
{
    double elapsed = 0;
    for (size_t row = first_row; row < run->profile.count; row++)
        elapsed += run->profile.items[row].time;
    struct run_process *process = &ARRAY_LAST(run->processes);
    process->elapsed = fmax(process->elapsed, elapsed);
    process->start = (int64_t)fmin(fmax(((double)written - process->elapsed) * 1e9, 0), 9e18);
}

static bool read_contents(const char *path, struct text *contents, struct stat *status)
{
    if (stat(path, status) == 0 && !S_ISREG(status->st_mode))
        return report_error("%s has a log's name, but is no regular file; move it away", path);
    if (file_read(path, (size_t)LOG_LIMIT_MB << 20, contents))
        return true;
    if (errno == EFBIG)
        return report_error("%s: a log holds at most %d MB; move it away", path, LOG_LIMIT_MB);
    return report_error("cannot read %s: %s", path, strerror(errno));
}

static bool add_log(struct reading *reading, const struct sis_entry *entry)
{
    struct run *run = reading->tree.run;
    struct text contents = {0};
    struct sis_log log = {0};
    struct stat status = {0};
    size_t first_row = run->profile.count;
    add_thread(reading, &entry->name);
    bool done = read_contents(entry->path, &contents, &status);
    reading->digest = hash_bytes(reading->digest, path_base(entry->path), strlen(path_base(entry->path)));
    reading->digest = hash_bytes(reading->digest, text_string(&contents), contents.length);
    done = done && sis_log_parse(entry->path, &contents, &log) &&
           (sis_tree_add(&reading->tree, &log) ||
            report_error("%s: its probes make over %d call paths, or nest over %d deep; take some rows out",
                         entry->path, SIS_MOST_PATHS, SIS_DEEPEST_PATH));
    date_process(run, first_row, status.st_mtime);
    sis_log_free(&log);
    text_free(&contents);
    return done;
}

static void add_doubt(struct run *run, bool holds, const char *cause)
{
    if (holds)
        run_add_loss(run, 0, cause, 1);
}

static void add_doubts(const struct sis_tree *tree)
{
    struct run *run = tree->run;
    bool has_twins = false;
    for (size_t i = 1; i < run->processes.count; i++)
        has_twins |= run->processes.items[i].pe == run->processes.items[i - 1].pe;
    add_doubt(run, has_twins,
              "logs of several hosts have one process id, and are summed; they may be of different runs");
    add_doubt(run, tree->has_shared,
              "a probe has several parents, so the probes inside it are shared among its call paths by time; each "
              "probe's totals are exact");
    add_doubt(run, tree->has_cycle, "probes call each other in a cycle, so their time falls to the outer calls");
    add_doubt(run, tree->has_excess, "a probe has a smaller figure than the probes inside it, and is given their sum");
}

static bool add_logs(struct reading *reading, const struct sis_listing *listing)
{
    const struct sis_entry *entries = listing->entries.items;
    bool done = true;
    for (size_t i = 0; done && i < listing->entries.count; i++) {
        progress_show(i, listing->entries.count, "logs");
        if (i > 0 && compare_entries(&entries[i - 1], &entries[i]) == 0)
            done =
                report_error("%s and %s are logs of one thread; move one away", entries[i - 1].path, entries[i].path);
        done = done && add_log(reading, &entries[i]);
    }
    progress_clear();
    return done;
}

bool sis_logs_read(const char *path, struct run *run)
{
    struct sis_listing listing = {0};
    char *folder = list_named(path, &listing);
    bool done = errno == 0 || report_error("cannot read the folder %s: %s", folder, strerror(errno));
    if (done && listing.entries.count == 0)
        done = report_error("%s holds no file like sisprofile.HOST.PROCESS.THREAD.log; name the folder where the "
                            "program ran, or its SISPROFILEDIR",
                            folder);
    struct reading reading = {.tree.run = run, .folder = run_string(run, folder)};
    done = done && add_logs(&reading, &listing);
    char id[32];
    snprintf(id, sizeof id, ID_PREFIX "%016" PRIx64, reading.digest);
    run->id = run_string(run, id);
    add_doubts(&reading.tree);
    sis_tree_free(&reading.tree);
    sis_listing_free(&listing);
    free(folder);
    return done;
}

bool sis_is_from_logs(const struct run *run)
{
    return run->id != NULL && starts_with(run->id, ID_PREFIX);
}
