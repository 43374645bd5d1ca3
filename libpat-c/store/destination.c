#include "libpat-c/store/destination.h"

#include "rif/base/path.h"
#include "rif/base/system.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool lie_side_by_side(const char *spool, const char *result)
{
    char *above_spool = xasprintf("%s/..", spool);
    char *above_result = path_folder(result);
    bool same = is_same_place(above_spool, above_result);
    free(above_spool);
    free(above_result);
    return same;
}

bool is_own_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && status.st_uid == geteuid();
}

bool run_is_parent(const struct run *run)
{
    ARRAY_FOR(process, run->processes) {
        if (process->pid == getppid())
            return true;
    }
    return false;
}

/* A file system may show our own files as another's. The program that starts us has just checked its spool. */
bool spool_is_foreign(const char *spool, const struct run *run)
{
    return !is_own_file(spool) && !run_is_parent(run);
}

static void add_choice(struct folder_choices *choices, const char *folder)
{
    for (size_t i = 0; i < choices->count; i++) {
        if (strcmp(choices->items[i], folder) == 0 || is_same_place(choices->items[i], folder))
            return;
    }
    choices->items[choices->count++] = folder;
}

/* A spool that was fetched from a node's own disk still belongs where the run asked for its result, if that exists. */
static bool result_goes_beside(const char *spool, const struct spool_destination *destination)
{
    if (is_same_place(spool, destination->origin))
        return false;
    char *made_in = path_folder(destination->origin);
    bool was_beside = strcmp(made_in, destination->folder) == 0;
    free(made_in);
    return was_beside || access(destination->folder, F_OK) != 0;
}

struct folder_choices destination_folders(const char *spool, struct run *run,
                                          const struct spool_destination *destination)
{
    struct folder_choices choices = {0};
    char *real = realpath(spool, NULL);
    char *parent = path_folder(real ? real : spool);
    if (spool_is_foreign(spool, run)) {
        add_choice(&choices, ".");
    } else if (result_goes_beside(spool, destination)) {
        add_choice(&choices, run_string(run, parent));
        add_choice(&choices, ".");
    } else {
        add_choice(&choices, destination->folder);
        add_choice(&choices, run->processes.items[0].folder);
    }
    add_choice(&choices, run_string(run, temporary_folder()));
    free(parent);
    free(real);
    return choices;
}
