#include "fadapt/driver/c_family.h"

#include "fadapt/driver/c_inline.h"
#include "fadapt/driver/scratch.h"

#include <errno.h>
#include <string.h>

/* GCC leaves out each file whose path holds the given text anywhere, so this must not catch the source itself. */
static void exclude_folder(word_list *command, const struct pass *pass, const char *folder)
{
    char *part = xasprintf("%s%s", folder, ends_with(folder, "/") ? "" : "/");
    struct text option = {0};
    text_add_string(&option, "-finstrument-functions-exclude-file-list=");
    for (const char *c = part; *c != '\0'; c++)
        text_printf(&option, "%s%c", *c == ',' ? "\\" : "", *c);
    if (strstr(pass->source, part) == NULL)
        WORDS_ADD(command, text_take(&option));
    text_free(&option);
    free(part);
}

static word_list make_command(const struct pass *pass)
{
    static const char *const system_folders[] = {"/usr/include", "/usr/local/include", "/lib/gcc", "/lib64/gcc",
                                                 "/include/c++"};
    word_list command = {0};
    words_add_all(&command, &pass->program);
    /* It comes first, so that a build can turn it off for one file. */
    WORDS_ADD(&command, "-finstrument-functions");
    for (size_t i = 0; i < COUNT_OF(system_folders); i++)
        exclude_folder(&command, pass, system_folders[i]);
    ARRAY_FOR(option, pass->options)
        if (word_is(option->word, "-isystem -idirafter") && option->value != NULL)
            exclude_folder(&command, pass, option->value);
    ARRAY_FOR(option, pass->options)
        WORDS_ADD(&command, option->word, option->value);
    return command;
}

/* Names, too, are matched by any part. */
static void exclude_function(word_list *command, const struct pass *pass, const char *name, const word_list *others,
                             struct text *remarks)
{
    WORDS_ADD(command, xasprintf("-finstrument-functions-exclude-function-list=%s", name));
    ARRAY_FOR(other, *others)
        if (strstr(*other, name) != NULL)
            text_printf(remarks,
                        "%s: warning: %s: %s is not measured, since its name contains that of the inline function %s; "
                        "make that one static inline\n",
                        program_invocation_short_name, pass_source_name(pass), *other, name);
}

struct outcome c_family_compile(const struct pass *pass, word_list *command, struct text *remarks)
{
    *command = make_command(pass);
    if (!ends_with(ARRAY_LAST(pass->program), "cc1") || pass_find(pass, "-fdump-ipa-cgraph* -fdump-ipa-all*") != NULL)
        return child_run(command, pass->input);
    int file = scratch_create();
    WORDS_ADD(command, xasprintf("-fdump-ipa-cgraph=%s", scratch_path(file)));
    struct outcome outcome = child_run(command, pass->input);
    command->count--;

    struct text dump = {0};
    scratch_take(file, &dump);
    struct instrumented_functions functions = c_inline_find(text_string(&dump));
    text_free(&dump);
    ARRAY_FOR(name, functions.inline_only)
        exclude_function(command, pass, *name, &functions.others, remarks);
    return functions.inline_only.count > 0 ? child_run(command, pass->input) : outcome;
}
