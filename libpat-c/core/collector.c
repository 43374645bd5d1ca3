#include "libpat-c/core/collector.h"

#include "libpat-c/core/notice.h"
#include "libpat-c/core/settings.h"
#include "libpat-c/core/storage.h"
#include "libpat-c/store/spool_writer.h"

#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char beside_library[PATH_MAX + 32];

/* An installation may have been moved as a whole. */
void collector_locate(void)
{
    Dl_info library;
    char path[PATH_MAX];
    if (dladdr(beside_library, &library) == 0 || realpath(library.dli_fname, path) == NULL)
        return;
    *strrchr(path, '/') = '\0';
    snprintf(beside_library, sizeof beside_library, "%s/../bin/pat_collect", path);
}

/* What was preloaded is meant for the program. */
static char **environment_without_preload(void)
{
    size_t count = 0;
    while (environ != NULL && environ[count] != NULL)
        count++;
    char **kept = storage_private((count + 1) * sizeof *kept);
    if (kept == NULL)
        return environ;
    for (size_t from = 0, to = 0; from < count; from++) {
        if (strncmp(environ[from], "LD_PRELOAD=", strlen("LD_PRELOAD=")) != 0)
            kept[to++] = environ[from];
    }
    return kept;
}

static int spawn_collector(pid_t *child)
{
    const char *const candidates[] = {beside_library, PAT_BINDIR "/pat_collect", "pat_collect"};
    char *spool = (char *)spool_folder();
    char *words[] = {"pat_collect", settings.summary ? "--summary" : spool, settings.summary ? spool : NULL, NULL};
    char **environment = environment_without_preload();
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int cause = ENOENT;
    for (size_t i = 0; i < sizeof candidates / sizeof *candidates && cause == ENOENT; i++)
        cause = posix_spawnp(child, candidates[i], NULL, &attributes, words, environment);
    posix_spawnattr_destroy(&attributes);
    return cause;
}

/* pat_collect ends with status 1 only after a message of its own. */
static bool explained(int status)
{
    return WIFEXITED(status) && WEXITSTATUS(status) == 1;
}

void collector_run(void)
{
    /* The program's own handler must not hear of a child that it did not start. */
    struct sigaction before;
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &before);
    pid_t child = 0;
    int status = 0, cause = spawn_collector(&child);
    if (cause != 0) {
        errno = cause;
        notice("warning: cannot start pat_collect (%m); the data is kept: run pat_collect '%s'", spool_folder());
    } else if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child && status != 0 && !explained(status) &&
               access(spool_folder(), F_OK) == 0) {
        notice("warning: pat_collect did not finish; the data is kept: run pat_collect '%s'", spool_folder());
    }
    sigaction(SIGCHLD, &before, NULL);
}
