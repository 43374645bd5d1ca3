#include "fadapt/driver/pass.h"

#include "fadapt/driver/arguments.h"
#include "fadapt/driver/scratch.h"
#include "rif/base/file.h"
#include "rif/base/message.h"
#include "rif/base/path.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_source(const struct pass_option *option)
{
    return option->word[0] != '-' || option->word[1] == '\0';
}

bool pass_read(struct pass *pass, const char *const *command)
{
    *pass = (struct pass){0};
    while (*command != NULL && !word_is(path_base(*command), "f951 cc1 cc1plus"))
        WORDS_ADD(&pass->program, *command++);
    if (*command == NULL)
        return false;
    pass->fortran = word_is(path_base(*command), "f951");
    WORDS_ADD(&pass->program, *command++);

    word_list words = {0};
    while (*command != NULL)
        words_add_expanded(&words, *command++);
    for (size_t i = 0; i < words.count; i++) {
        struct pass_option option = {words.items[i], NULL};
        if ((takes_value(option.word) || word_is(option.word, "-MD -MMD")) && i + 1 < words.count)
            option.value = words.items[++i];
        if (is_source(&option) && pass->source == NULL)
            pass->source = option.word;
        ARRAY_PUSH(pass->options, option);
    }
    ARRAY_FREE(words);
    return pass->source != NULL;
}

const struct pass_option *pass_find(const struct pass *pass, const char *patterns)
{
    const struct pass_option *found = NULL;
    ARRAY_FOR(option, pass->options)
        if (word_is(option->word, patterns))
            found = option;
    return found;
}

const char *pass_value(const struct pass_option *option, const char *name)
{
    return option->value ? option->value : option->word + strlen(name);
}

word_list pass_command(const struct pass *pass, const char *left_out)
{
    word_list command = {0};
    words_add_all(&command, &pass->program);
    ARRAY_FOR(option, pass->options)
        if (!word_is(option->word, left_out))
            WORDS_ADD(&command, option->word, option->value);
    return command;
}

bool pass_keep_input(struct pass *pass)
{
    struct stat status;
    if (!word_is(pass->source, "- /dev/stdin /dev/fd/0"))
        return stat(pass->source, &status) != 0 || !S_ISFIFO(status.st_mode);
    struct text contents = {0};
    if (!file_read_rest(STDIN_FILENO, PTRDIFF_MAX, &contents))
        die("cannot read standard input: %s", strerror(errno));
    pass->input = scratch_path(scratch_holding(&contents));
    text_free(&contents);
    return true;
}

const char *pass_source_name(const struct pass *pass)
{
    return strcmp(pass->source, "-") == 0 ? "<stdin>" : pass->source;
}
