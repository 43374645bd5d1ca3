#include "libpat-c/store/destination.h"

#include "rif/base/file.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool is_same_place(const char *one, const char *other)
{
    struct stat first;
    struct stat second;
    return one != NULL && other != NULL && stat(one, &first) == 0 && stat(other, &second) == 0 &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static void add_choice(struct folder_choices *choices, const char *folder)
{
    for (size_t i = 0; i < choices->count; i++) {
        if (strcmp(choices->items[i], folder) == 0 || is_same_place(choices->items[i], folder))
            return;
    }
    choices->items[choices->count++] = folder;
}

static bool holds_namesake(const char *folder, const char *path)
{
    char *namesake = xasprintf("%s/%s", folder, path_base(path));
    bool found = access(namesake, F_OK) == 0;
    free(namesake);
    return found;
}

/* A spool in PARENT, apart from the folder WANTED, was either made there under PAT_RT_SPOOL_DIR or taken there. The
 * signs of the second: WANTED is gone or holds the original, or the program or the user came along. */
static bool has_travelled(const char *spool, const char *parent, const char *wanted, const char *program)
{
    if (is_same_place(parent, wanted) || is_same_place(parent, getenv("PAT_RT_SPOOL_DIR")))
        return false;
    return access(wanted, F_OK) != 0 || holds_namesake(wanted, spool) || is_same_place(parent, ".") ||
           (holds_namesake(parent, program) && !is_same_place(wanted, "."));
}

struct folder_choices destination_folders(const char *spool, struct run *run,
                                          const struct spool_destination *destination)
{
    struct folder_choices choices = {0};
    char *real = realpath(spool, NULL);
    char *parent = path_folder(real ? real : spool);
    if (has_travelled(real ? real : spool, parent, destination->folder, run->processes.items[0].program)) {
        add_choice(&choices, run_string(run, parent));
        add_choice(&choices, ".");
    } else {
        add_choice(&choices, destination->folder);
        add_choice(&choices, run->processes.items[0].folder);
    }
    const char *temporary = getenv("TMPDIR");
    add_choice(&choices, run_string(run, temporary && *temporary ? temporary : "/tmp"));
    free(parent);
    free(real);
    return choices;
}
