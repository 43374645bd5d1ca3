#include "libpat-c/store/dump_files.h"

#include "libpat-c/store/load.h"
#include "libpat-c/store/profiler_facts.h"
#include "libpat-c/store/publish.h"
#include "libpat-c/store/result.h"
#include "rif/base/message.h"
#include "rif/base/path.h"
#include "rif/base/text.h"

#include <errno.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

/* The caller frees it. NULL if that profiler's data was not dumped. */
static char *dump_id(const struct run *run, enum run_profiler profiler)
{
    const char *mark = profiler_fact(run, profiler, FACT_DUMP);
    return mark ? xasprintf("%s" DUMP_ID_INFIX "%s-%s", run->id, profiler_word(profiler), mark) : NULL;
}

/* The link NAME.prc or NAME.pre that an earlier run left holds no data, and would be wrong under another name. */
static void remove_link_to_result(const char *path)
{
    char target[NAME_MAX + 2] = "";
    const char *base = path_base(path);
    if ((ends_with(base, ".prc") || ends_with(base, ".pre")) && readlink(path, target, sizeof target - 1) > 0 &&
        strlen(target) == strlen(base) && strncmp(target, base, strlen(base) - 1) == 0 && ends_with(target, ".prx"))
        unlink(path);
}

static bool write_dump(struct run *run, enum run_profiler profiler, const char *path, const char *spool)
{
    char *id = dump_id(run, profiler);
    run->id = run_string(run, id);
    free(id);
    remove_link_to_result(path);
    return publish_result(path, run, spool) || report_error("cannot write %s: %s", path, publish_failure(errno));
}

bool dump_collect(const char *spool, const char *word, const char *path)
{
    struct spool_destination destination = {0};
    FOR_PROFILERS(profiler) {
        if (strcmp(word, profiler_word(profiler)) == 0)
            destination.dump = profiler;
    }
    if (destination.dump == 0 || path == NULL)
        die_usage("--dump takes prof, comm or event, and needs -o FILE");
    if (!spool_recognise(spool))
        return report_error("%s: " NOT_A_SPOOL_WORDS, spool);
    struct run run = {0};
    bool done = run_load(spool, &run, &destination) && write_dump(&run, destination.dump, path, spool);
    run_free(&run);
    return done;
}

bool dumps_hold_everything(const struct run *run)
{
    bool has_dumped = false;
    FOR_PROFILERS(profiler)
        has_dumped |= profiler_fact(run, profiler, FACT_DUMP) != NULL;
    return has_dumped && profilers_in(run) == 0 && run_is_complete(run);
}

static bool has_id(const char *path, const char *id)
{
    struct stat status;
    struct run run = {0};
    bool found =
        lstat(path, &status) == 0 && S_ISREG(status.st_mode) && result_peek(path, &run) && strcmp(run.id, id) == 0;
    run_free(&run);
    return found;
}

/* Another run may put its result at PATH at any moment, so the file is checked again under a name of our own. */
static void remove_if_it_has_id(const char *path, const char *id)
{
    char *taken = xasprintf("%s.%ld.prx", path, (long)getpid());
    if (has_id(path, id) && access(taken, F_OK) != 0 && rename(path, taken) == 0) {
        if (has_id(taken, id) || link(taken, path) == 0)
            unlink(taken);
    }
    free(taken);
}

void dumps_make_way(const char *folder, const char *name, const struct run *run)
{
    static const char *const extensions[] = {"prx", "prc", "pre"};
    FOR_PROFILERS(profiler) {
        char *id = profilers_in(run) & profiler ? dump_id(run, profiler) : NULL;
        for (size_t i = 0; id != NULL && i < COUNT_OF(extensions); i++) {
            char *path = xasprintf("%s/%s.%s", folder, name, extensions[i]);
            remove_if_it_has_id(path, id);
            free(path);
        }
        free(id);
    }
}
