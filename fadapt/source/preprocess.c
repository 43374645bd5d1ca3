#include "fadapt/source/preprocess.h"

#include "fadapt/source/source.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

struct command {
    char *compiler; /* holds the first words */
    ARRAY(const char *) words;
};

/* $PAT_FC may be a path with blanks in it, or a command with options. */
static void add_compiler(struct command *command)
{
    const char *given = getenv("PAT_FC");
    command->compiler = xstrdup(given && given[strspn(given, " \t")] ? given : "gfortran");
    const char *separators = access(command->compiler, X_OK) == 0 ? "" : " \t";
    char *rest = NULL;
    for (char *word = strtok_r(command->compiler, separators, &rest); word; word = strtok_r(NULL, separators, &rest))
        ARRAY_PUSH(command->words, word);
}

static struct command make_command(const char *path, const struct dialect *dialect)
{
    static const char *const mode[] = {"-E", "-cpp", "-x", "f95-cpp-input"};
    struct command command = {0};
    add_compiler(&command);
    ARRAY_FOR(word, dialect->compiler_words)
        ARRAY_PUSH(command.words, *word);
    for (size_t i = 0; i < COUNT_OF(mode); i++)
        ARRAY_PUSH(command.words, mode[i]);
    ARRAY_PUSH(command.words, path);
    ARRAY_PUSH(command.words, NULL);
    return command;
}

/* Returns an error number, or 0. */
static int spawn_into(int output, const struct command *command, pid_t *child)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    int error = posix_spawnp(child, command->words.items[0], &actions, NULL, (char **)command->words.items, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static void read_all(int input, struct text *contents)
{
    char block[1 << 16];
    for (ssize_t count; contents->length <= SOURCE_BYTES_LIMIT && (count = read(input, block, sizeof block)) != 0;) {
        if (count > 0)
            text_add(contents, block, (size_t)count);
        else if (errno != EINTR)
            return;
    }
}

static bool run(const struct command *command, const char *path, struct text *contents)
{
    const char *compiler = command->words.items[0];
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return report_error("cannot preprocess %s: %s", path, strerror(errno));
    pid_t child = 0;
    int error = spawn_into(ends[1], command, &child);
    close(ends[1]);
    read_all(ends[0], contents);
    close(ends[0]);
    if (error != 0)
        return report_error("cannot run %s to preprocess %s: %s; set PAT_FC to your Fortran compiler", compiler, path,
                            strerror(error));
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (contents->length > SOURCE_BYTES_LIMIT)
        return report_error("preprocessed, %s is over the limit of %u MB; split it", path, SOURCE_BYTES_LIMIT >> 20);
    return status == 0 ||
           report_error("%s could not preprocess %s; give fadapt the -I and -D options of your build", compiler, path);
}

bool preprocess(const char *path, const struct dialect *dialect, struct text *contents)
{
    char *operand = xasprintf("%s%s", strchr("-@", path[0]) ? "./" : "", path);
    struct command command = make_command(operand, dialect);
    text_truncate(contents, 0);
    bool done = run(&command, path, contents);
    ARRAY_FREE(command.words);
    free(command.compiler);
    free(operand);
    return done;
}
