#include "fadapt/driver/child.h"

#include "fadapt/driver/scratch.h"
#include "rif/base/message.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    STATUS_NOT_STARTED = 127,
    STATUS_SIGNAL_BASE = 128
};

static char **vector_of(const word_list *command)
{
    char **vector = xcalloc(command->count + 1, sizeof *vector);
    memcpy(vector, command->items, command->count * sizeof *vector);
    return vector;
}

/* Returns an error number, or 0. */
static int start(const word_list *command, const char *input, int output, int messages, pid_t *child)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, input ? input : "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, messages, STDERR_FILENO);
    char **vector = vector_of(command);
    int cause = posix_spawnp(child, vector[0], &actions, NULL, vector, environ);
    free(vector);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

/* ENDS are those of a pipe from the child into RESULT, or NULL. */
static struct outcome run(const word_list *command, const char *input, const int *ends, struct text *result)
{
    const char *program = command->items[0];
    int output = scratch_create(), messages = scratch_create(), ending = 0;
    pid_t child = 0;
    /* Where the caller ignores this signal, there would be no status to wait for. */
    signal(SIGCHLD, SIG_DFL);
    int cause = start(command, input, output, messages, &child);
    if (ends != NULL) {
        close(ends[1]);
        scratch_take(ends[0], result);
    }
    if (cause == 0 && TEMP_FAILURE_RETRY(waitpid(child, &ending, 0)) != child)
        die("cannot wait for %s: %s", program, strerror(errno));

    struct outcome outcome = {.status = WEXITSTATUS(ending)};
    scratch_take(output, &outcome.output);
    scratch_take(messages, &outcome.messages);
    if (cause != 0) {
        outcome.status = STATUS_NOT_STARTED;
        text_printf(&outcome.messages, "cannot run %s: %s\n", program, strerror(cause));
    } else if (WIFSIGNALED(ending)) {
        int number = WTERMSIG(ending);
        if (number == SIGINT || number == SIGQUIT || number == SIGTERM || number == SIGHUP)
            raise(number);
        outcome.status = STATUS_SIGNAL_BASE + number;
        text_printf(&outcome.messages, "%s: %s\n", program, strsignal(number));
    }
    return outcome;
}

struct outcome child_run(const word_list *command, const char *input)
{
    return run(command, input, NULL, NULL);
}

struct outcome child_run_into(word_list *command, size_t blank, struct text *result)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        die("cannot make a pipe: %s; check the limits that ulimit -a shows", strerror(errno));
    ends[1] = scratch_adopt(ends[1]);
    command->items[blank] = scratch_path(ends[1]);
    return run(command, NULL, ends, result);
}

void child_become(const word_list *command)
{
    char **vector = vector_of(command);
    execvp(vector[0], vector);
    free(vector);
}
