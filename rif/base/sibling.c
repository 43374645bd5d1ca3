#include "rif/base/sibling.h"

#include "rif/base/file.h"
#include "rif/base/memory.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

char *sibling_path(const char *name)
{
    char *self = realpath("/proc/self/exe", NULL);
    char *path = self ? xasprintf("%.*s%s", (int)(path_base(self) - self), self, name) : xstrdup(name);
    free(self);
    return path;
}

int sibling_run(const char *const *words, int output, int *status)
{
    posix_spawn_file_actions_t redirection;
    posix_spawn_file_actions_init(&redirection);
    posix_spawn_file_actions_adddup2(&redirection, output, STDOUT_FILENO);
    pid_t child = 0;
    int cause = posix_spawnp(&child, words[0], &redirection, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&redirection);
    if (cause == 0)
        TEMP_FAILURE_RETRY(waitpid(child, status, 0));
    return cause;
}
