#include "rif/base/sibling.h"

#include "rif/base/file.h"
#include "rif/base/memory.h"
#include "rif/base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

struct child {
    pid_t pid;
    struct sigaction former; /* for SIGCHLD */
};

const char *own_program(void)
{
    static const char *path;
    if (path == NULL)
        path = realpath("/proc/self/exe", NULL);
    return path;
}

char *sibling_path(const char *name)
{
    const char *self = own_program();
    return self ? xasprintf("%.*s%s", (int)(path_base(self) - self), self, name) : xstrdup(name);
}

/* Returns an errno value, or 0; then wait_for() must follow. */
static int start(const char *const *words, int output, struct child *child)
{
    /* If whoever started us ignores this signal, there would be no status to wait for. */
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &child->former);
    posix_spawn_file_actions_t redirection;
    posix_spawn_file_actions_init(&redirection);
    posix_spawn_file_actions_adddup2(&redirection, output, STDOUT_FILENO);
    int cause = posix_spawnp(&child->pid, words[0], &redirection, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&redirection);
    if (cause != 0)
        sigaction(SIGCHLD, &child->former, NULL);
    return cause;
}

static void wait_for(const struct child *child, int *status)
{
    TEMP_FAILURE_RETRY(waitpid(child->pid, status, 0));
    sigaction(SIGCHLD, &child->former, NULL);
}

int sibling_run(const char *const *words, int output, int *status)
{
    struct child child;
    int cause = start(words, output, &child);
    if (cause == 0)
        wait_for(&child, status);
    return cause;
}

int sibling_read(const char *const *words, size_t limit, struct text *output, int *status)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return errno;
    struct child child;
    int cause = start(words, ends[1], &child);
    bool started = cause == 0;
    close(ends[1]);
    if (started && !file_read_rest(ends[0], limit, output))
        cause = errno;
    close(ends[0]);
    if (started)
        wait_for(&child, status);
    return cause;
}
