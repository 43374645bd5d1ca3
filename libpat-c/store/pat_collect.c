#include "libpat-c/store/destination.h"
#include "libpat-c/store/dump_files.h"
#include "libpat-c/store/early_end.h"
#include "libpat-c/store/load.h"
#include "libpat-c/store/publish.h"
#include "libpat-c/store/sis/due.h"
#include "libpat-c/store/sis/probe.h"
#include "rif/base/file.h"
#include "rif/base/message.h"
#include "rif/base/options.h"
#include "rif/base/progress.h"
#include "rif/base/seconds.h"
#include "rif/base/sibling.h"
#include "rif/base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum {
    OPTION_OUTPUT,
    OPTION_KEEP,
    OPTION_SIS_LOGS,
    OPTION_DUMP,
    OPTION_SUMMARY
};

static const struct option_spec options[] = {
    {OPTION_OUTPUT, "-o", OPTION_VALUE, "FILE", "write the result to FILE, not where the run asked for it"},
    {OPTION_KEEP, "--keep", OPTION_FLAG, NULL, "leave the spool in place"},
    {OPTION_SIS_LOGS, SIS_LOGS_OPTION, OPTION_VALUE, "SPOOL", NULL},
    {OPTION_DUMP, "--dump", OPTION_VALUE, "prof|comm|event",
     "with -o, write only that profiler's data; the spool stays"},
    {OPTION_SUMMARY, "--summary", OPTION_FLAG, NULL, "print the top of the profile on standard error"},
};

static const struct manual_section sections[] = {
    {"Files", "The result is NAME.prx, by default exprof.prx in the folder where the run started. NAME.prc and "
              "NAME.pre are links to it if the communication and event profilers ran. An earlier result moves to "
              "NAME.N.prx. If the folder cannot be written, the result goes to the folder where the run started, "
              "then to $TMPDIR.\n\n"
              "A spool that has been moved or copied gives its result beside itself. A spool is removed once its "
              "result is on the disk, unless its program is still running. Another user's spool stays, and gives its "
              "result in the current folder."},
};

static const struct command_spec command = {
    .name = "pat_collect",
    .summary = "turn the spool of a run into its result",
    .usage = "[options] SPOOL...",
    .description = "A measured program keeps its data in a folder NAME.spool.XXXXXX, and runs pat_collect when it "
                   "ends. Run it yourself after a run that was killed, or that had PAT_RT_COLLECT=0.",
    .options = options,
    .option_count = COUNT_OF(options),
    .sections = sections,
    .section_count = COUNT_OF(sections),
};

struct settings {
    const char *output, *dump;
    bool keep, summary;
    double began; /* this process, on the monotonic clock */
};

/* The path of the result, which the caller frees; or NULL with an error reported. */
static char *write_where_told(const char *spool, const struct run *run, const char *path)
{
    if (publish_result(path, run, spool))
        return xstrdup(path);
    report_error("cannot write %s: %s; the data is still in %s", path, publish_failure(errno), spool);
    return NULL;
}

/* As above, for the first of the run's folders that can be written. */
static char *write_where_asked(const char *spool, struct run *run, const struct spool_destination *destination)
{
    struct folder_choices folders = destination_folders(spool, run, destination);
    int first_cause = 0;
    for (size_t i = 0; i < folders.count; i++) {
        char *path = xasprintf("%s/%s.prx", folders.items[i], destination->name);
        dumps_make_way(folders.items[i], destination->name, run);
        if (publish_result(path, run, spool)) {
            publish_links(folders.items[i], destination->name, run);
            if (i > 0)
                report_warning("cannot write %s.prx in %s: %s; the result is %s", destination->name, folders.items[0],
                               publish_failure(first_cause), path);
            return path;
        }
        first_cause = i == 0 ? errno : first_cause;
        /* In a sticky folder, such as /tmp, only its owner may move the earlier result. */
        char *beside = errno == EPERM ? publish_beside(path, run, spool) : NULL;
        if (beside != NULL)
            report_warning("%s is another user's; the result is %s", path, beside);
        free(path);
        if (beside != NULL)
            return beside;
    }
    report_error("cannot write %s.prx in %s: %s; the data is still in the spool: run `pat_collect -o FILE %s`",
                 destination->name, folders.items[0], publish_failure(first_cause), spool);
    return NULL;
}

/* It reads the spool, since another run may already have taken the result's name. */
static void print_summary(const char *spool, const char *result)
{
    char *reporter = sibling_path("pat_report");
    const char *const words[] = {reporter, "--summary", "--", spool, NULL};
    int cause = sibling_run(words, STDERR_FILENO, &(int){0});
    if (cause == 0) {
        char *word = shell_word(result);
        fprintf(stderr, "\nThe whole profile: xtool -p -i %s\n", word);
        free(word);
    } else {
        report_warning("no summary: cannot run %s: %s; the result is %s", reporter, strerror(cause), result);
    }
    free(reporter);
}

static void clear_away(const char *spool, const struct run *run, const char *result)
{
    if (!lie_side_by_side(spool, result))
        publish_sweep(result, run);
    if (!spool_remove(spool) && errno != ENOENT)
        report_warning("cannot remove %s: %s; its data is safe in %s", spool, strerror(errno), result);
}

static void finish(const char *spool, const struct run *run, const char *result, const struct settings *settings)
{
    bool is_foreign = spool_is_foreign(spool, run);
    if (!is_foreign)
        sis_write_due_logs(run, spool);
    bool may_surprise = settings->output == NULL && !lie_side_by_side(spool, result);
    if (settings->summary)
        print_summary(spool, result);
    else if ((may_surprise || isatty(STDERR_FILENO)) && !run_is_parent(run))
        report_note("wrote %s", result);
    if (run_is_running(run))
        report_warning("%s: the run is still going, so %s is incomplete and the spool stays", spool, result);
    else if (spool_is_scattered(spool) && run->processes.count < run->processes.items[0].world_size)
        report_warning(
            "%s lacks ranks whose files are on other hosts, so the spool stays; copy the files of each host's "
            "spool into %s, and collect it again",
            result, spool);
    else if (is_foreign && !settings->keep)
        report_note("%s is %s", spool, access(spool, F_OK) == 0 ? "another user's, so it stays" : "no longer there");
    else if (!settings->keep)
        clear_away(spool, run, result);
}

static bool refuse(const char *path)
{
    DIR *folder = opendir(path);
    if (folder == NULL && errno != ENOTDIR)
        return report_error("%s: cannot read it: %s", path, strerror(errno));
    if (folder != NULL)
        closedir(folder);
    if (folder != NULL && strstr(path, ".spool.") != NULL)
        return report_error("%s: " SPOOL_UNBORN_WORDS, path);
    return report_error("%s: " NOT_A_SPOOL_WORDS, path);
}

static bool collect_alone(const char *spool, const struct settings *settings)
{
    if (spool_is_spent(spool)) {
        report_note("%s was collected before, so what was left of it is removed", spool);
        return spool_remove(spool) || report_error("cannot remove %s: %s", spool, strerror(errno));
    }
    if (!spool_recognise(spool))
        return refuse(spool);
    struct run run = {0};
    struct spool_destination destination = {0};
    char *result = NULL;
    bool is_loaded = run_load(spool, &run, &destination);
    run.awaited_since = run_is_parent(&run) ? settings->began : 0;
    bool is_needless = is_loaded && settings->output == NULL && dumps_hold_everything(&run);
    if (is_needless && !settings->keep && !spool_is_foreign(spool, &run))
        spool_remove(spool);
    else if (is_loaded && !is_needless)
        result = settings->output ? write_where_told(spool, &run, settings->output)
                                  : write_where_asked(spool, &run, &destination);
    bool done = result != NULL;
    if (done)
        finish(spool, &run, result, settings);
    free(result);
    run_free(&run);
    return done || is_needless;
}

/* Where the file system has locks, a second collector waits for the first. */
static bool collect(const char *spool, const struct settings *settings)
{
    if (settings->dump != NULL)
        return dump_collect(spool, settings->dump, settings->output);
    int lock = open(spool, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool done = true;
    if (lock >= 0 && flock(lock, LOCK_EX) == 0 && access(spool, F_OK) != 0 && errno == ENOENT)
        report_note("%s has just been collected by another pat_collect", spool);
    else
        done = collect_alone(spool, settings);
    if (lock >= 0)
        close(lock);
    return done;
}

int main(int argc, char **argv)
{
    (void)argc;
    struct settings settings = {.began = seconds_on(CLOCK_MONOTONIC) - seconds_on(CLOCK_PROCESS_CPUTIME_ID)};
    ARRAY(const char *) spools = {0};
    struct option_parser parser = options_start(&command, argv + 1);
    for (int option; (option = options_next(&parser)) != OPTIONS_END;) {
        if (option == OPTION_SIS_LOGS)
            return sis_write_logs(parser.value) ? STATUS_DONE : STATUS_FAILED;
        settings.keep |= option == OPTION_KEEP;
        settings.summary |= option == OPTION_SUMMARY;
        if (option == OPTION_OUTPUT)
            settings.output = parser.value;
        else if (option == OPTION_DUMP)
            settings.dump = parser.value;
        else if (option == OPTIONS_OPERAND)
            ARRAY_PUSH(spools, parser.value);
    }
    if (spools.count == 0)
        die_usage("name a spool: a folder NAME.spool.XXXXXX that a measured program left");
    if (settings.output != NULL && spools.count > 1)
        die_usage("-o takes one spool, since a result holds one run");
    early_end_prepare();
    bool done = true;
    for (size_t i = 0; i < spools.count; i++) {
        if (!settings.summary)
            progress_show(i, spools.count, "spools");
        early_end_set_spool(settings.dump == NULL ? spools.items[i] : NULL);
        done = collect(spools.items[i], &settings) && done;
        early_end_set_spool(NULL);
    }
    progress_clear();
    ARRAY_FREE(spools);
    return done ? STATUS_DONE : STATUS_FAILED;
}
