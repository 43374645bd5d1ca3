/* The programs that only start others. Header only, since libpatfollow uses it too. */
#ifndef PAT_LAUNCH_LAUNCHERS_H
#define PAT_LAUNCH_LAUNCHERS_H

#include <stdbool.h>
#include <string.h>

/* Whether the file at PATH has one of NAMES, which end with NULL; a suffix such as ".mpich" is passed over. */
static inline bool is_named(const char *path, const char *const *names)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    size_t length = strncmp(name, "mpi", strlen("mpi")) == 0 ? strcspn(name, ".") : strlen(name);
    while (*names != NULL && (strlen(*names) != length || strncmp(name, *names, length) != 0))
        names++;
    return *names != NULL;
}

static inline bool is_launcher(const char *path)
{
    static const char *const names[] = {
        "mpiexec", "mpirun",  "orterun",    "orted",  "prterun", "prte",    "prted",      "hydra_pmi_proxy",
        "srun",    "aprun",   "jsrun",      "ssh",    "sh",      "bash",    "dash",       "hydra_bstrap_proxy",
        "ksh",     "zsh",     "csh",        "tcsh",   "env",     "time",    "timeout",    "nice",
        "nohup",   "taskset", "hwloc-bind", "stdbuf", "xargs",   "numactl", "slurmstepd", "make",
        "ctest",   "setarch", NULL};
    return is_named(path, names);
}

#endif
