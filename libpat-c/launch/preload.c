#include "libpat-c/launch/preload.h"

#include "libpat-c/launch/handover.h"
#include "rif/base/message.h"
#include "rif/base/path.h"
#include "rif/base/text.h"

#include <string.h>

#define WHOLE_RUN "Its whole run can still be measured, with pat_hwpc"

bool preload_is_possible(const struct program *program)
{
    const char *name = program->name;
    switch (program->form) {
    case PROGRAM_STATIC:
        return report_error("%s is statically linked, so PAT cannot get into it; link it without -static. " WHOLE_RUN,
                            name);
    case PROGRAM_SCRIPT:
        return report_error("%s is a script; name the program that it starts, or measure all of them with pat_run %s",
                            name, name);
    case PROGRAM_FOREIGN:
        return report_error("%s is no 64-bit program for this machine, or is damaged; build it again here", name);
    case PROGRAM_UNREADABLE:
        return report_error("%s may not be read, so its code has no names; ask for a readable copy. " WHOLE_RUN, name);
    default:
        return true;
    }
}

unsigned launcher_rank(void)
{
    static const char *const variables[] = {"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK", "SLURM_PROCID"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *rank = getenv(variables[i]);
        if (rank != NULL)
            return (unsigned)strtoul(rank, NULL, 10);
    }
    return 0;
}

bool is_first_rank(void)
{
    return launcher_rank() == 0;
}

void preload_warn(const struct program *program, const struct request *request)
{
    if (program->is_stripped && is_first_rank())
        report_warning("%s is stripped, so its own routines may have no names%s; its libraries, MPI, I/O and the trace "
                       "groups are still measured. Link it without -s, and do not strip it",
                       program->name, request->functions.length > 0 ? " by which to trace them" : "");
}

static void prepend(const char *variable, const char *value)
{
    const char *before = getenv(variable);
    bool was_set = before != NULL && *before != '\0';
    char *saved = xasprintf(HANDOVER_SAVED "%s", variable);
    char *both = xasprintf("%s%s%s", value, was_set ? ":" : "", was_set ? before : "");
    setenv(saved, was_set ? before : "", true);
    setenv(variable, both, true);
    free(saved);
    free(both);
}

/* The loader would split a path at a blank; it does not split a folder to search. */
void preload_apply(const struct preparation *preparation)
{
    struct text list = {0};
    ARRAY_FOR(library, preparation->libraries)
        text_printf(&list, "%s%s", list.length ? ":" : "", strchr(*library, ' ') ? path_base(*library) : *library);
    prepend("LD_PRELOAD", text_string(&list));
    text_free(&list);
    char *folder = path_folder(ARRAY_LAST(preparation->libraries));
    if (strchr(folder, ' ') != NULL)
        prepend("LD_LIBRARY_PATH", folder);
    free(folder);
    ARRAY_FOR(setting, preparation->settings)
        setenv(setting->name, setting->value, true);
}

/* A script may have added libraries of its own since. */
void preload_undo(void)
{
    const char *preloaded = getenv("LD_PRELOAD");
    if (getenv(HANDOVER_FOLLOWER) == NULL || preloaded == NULL)
        return;
    struct text kept = {0};
    char *copy = xstrdup(preloaded), *rest = NULL;
    for (char *path = strtok_r(copy, ": ", &rest); path != NULL; path = strtok_r(NULL, ": ", &rest)) {
        if (!starts_with(path_base(path), "libpatfollow."))
            text_printf(&kept, "%s%s", kept.length ? ":" : "", path);
    }
    setenv("LD_PRELOAD", text_string(&kept), true);
    unsetenv(HANDOVER_FOLLOWER);
    text_free(&kept);
    free(copy);
}
