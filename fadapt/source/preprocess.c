#include "fadapt/source/preprocess.h"

#include "fadapt/source/letters.h"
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

static void add_words(struct command *command, const char *const *words)
{
    for (; *words != NULL; words++)
        ARRAY_PUSH(command->words, *words);
}

static void command_free(struct command *command)
{
    ARRAY_FREE(command->words);
    free(command->compiler);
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

static bool run(struct command *command, const char *path, struct text *contents)
{
    ARRAY_PUSH(command->words, NULL);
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

static bool has_include_directive(const char *text)
{
    for (const char *hash = text; (hash = strchr(hash, '#')) != NULL; hash++)
        if (starts_with(skip_blanks(hash + 1), "include"))
            return true;
    return false;
}

/* When it compiles, gfortran lets #include find its own headers, such as omp_lib.h; with -E it does not. */
static bool find_own_headers(const char *path, struct text *folder)
{
    struct command command = {0};
    add_compiler(&command);
    ARRAY_PUSH(command.words, "-print-file-name=finclude");
    bool done = run(&command, path, folder);
    text_truncate(folder, strcspn(text_string(folder), "\n"));
    command_free(&command);
    return done;
}

bool preprocess(const char *path, const struct dialect *dialect, struct text *contents)
{
    struct text headers = {0};
    bool done = !has_include_directive(text_string(contents)) || find_own_headers(path, &headers);
    char *operand = xasprintf("%s%s", strchr("-@", path[0]) ? "./" : "", path);
    struct command command = {0};
    add_compiler(&command);
    ARRAY_FOR(word, dialect->compiler_words)
        ARRAY_PUSH(command.words, *word);
    if (*text_string(&headers) == '/')
        add_words(&command, (const char *[]){"-I", headers.bytes, NULL});
    add_words(&command, (const char *[]){"-E", "-cpp", "-x", "f95-cpp-input", operand, NULL});
    text_truncate(contents, 0);
    done = done && run(&command, path, contents);
    command_free(&command);
    text_free(&headers);
    free(operand);
    return done;
}
