#include "fadapt/driver/words.h"

#include "fadapt/driver/scratch.h"
#include "rif/base/file.h"
#include "rif/base/message.h"

#include <ctype.h>
#include <string.h>
#include <sys/stat.h>

enum {
    RESPONSE_FILES_LIMIT = 2000, /* as in GCC */
    RESPONSE_BYTES_LIMIT = 256 << 20
};

void words_add_list(word_list *words, const char *const *list)
{
    for (; *list != NULL; list++)
        ARRAY_PUSH(*words, *list);
}

void words_add_all(word_list *words, const word_list *more)
{
    ARRAY_FOR(word, *more)
        ARRAY_PUSH(*words, *word);
}

bool words_add_split(word_list *words, const char *text)
{
    char quote = '\0';
    while (*text != '\0') {
        if (isspace((unsigned char)*text)) {
            text++;
            continue;
        }
        struct text word = {0};
        for (; *text != '\0' && (quote != '\0' || !isspace((unsigned char)*text)); text++) {
            if (*text == '\\' && text[1] != '\0')
                text_add_char(&word, *++text);
            else if (*text == quote)
                quote = '\0';
            else if (quote == '\0' && (*text == '"' || *text == '\''))
                quote = *text;
            else
                text_add_char(&word, *text);
        }
        ARRAY_PUSH(*words, text_take(&word));
    }
    return quote == '\0';
}

void words_add_variable(word_list *words, const char *name)
{
    const char *value = getenv(name);
    if (value != NULL && !words_add_split(words, value))
        die("%s=%s leaves a quote open; close it", name, value);
}

static void expand(word_list *words, const char *word, int *files)
{
    /* Reading would empty a pipe, and GCC takes none. */
    struct stat status;
    struct text contents = {0};
    if (word[0] != '@' || stat(word + 1, &status) != 0 || !S_ISREG(status.st_mode) ||
        !file_read(word + 1, RESPONSE_BYTES_LIMIT, &contents)) {
        ARRAY_PUSH(*words, word);
        return;
    }
    if (++*files > RESPONSE_FILES_LIMIT)
        die("%s: over the limit of %d response files; does it name itself?", word + 1, RESPONSE_FILES_LIMIT);
    word_list inside = {0};
    words_add_split(&inside, text_string(&contents));
    text_free(&contents);
    ARRAY_FOR(each, inside)
        expand(words, *each, files);
    ARRAY_FREE(inside);
}

void words_add_expanded(word_list *words, const char *word)
{
    int files = 0;
    expand(words, word, &files);
}

const char *words_as_response_file(const word_list *words)
{
    struct text contents = {0};
    ARRAY_FOR(word, *words) {
        text_add_char(&contents, '"');
        for (const char *c = *word; *c != '\0'; c++) {
            if (*c == '"' || *c == '\\')
                text_add_char(&contents, '\\');
            text_add_char(&contents, *c);
        }
        text_add_string(&contents, "\"\n");
    }
    const char *path = scratch_path(scratch_holding(&contents));
    text_free(&contents);
    return xasprintf("@%s", path);
}

bool word_is(const char *word, const char *patterns)
{
    while (*patterns != '\0') {
        size_t length = strcspn(patterns, " *");
        if (strncmp(word, patterns, length) == 0 && (patterns[length] == '*' || word[length] == '\0'))
            return true;
        patterns += length + strspn(patterns + length, " *");
    }
    return false;
}

bool takes_value(const char *option)
{
    return option[0] == '-' &&
           word_is(option, "-o -x -I -J -D -U -A -L -l -B -F -T -Tbss -Tdata -Ttext -u -e -z -h -MF -MT -MQ -include "
                           "-imacros -idirafter -iprefix -iquote -isysroot -isystem -iwithprefix -iwithprefixbefore "
                           "-imultiarch -imultilib -fintrinsic-modules-path -aux-info -auxbase -auxbase-strip "
                           "-dumpbase -dumpbase-ext -dumpdir -specs -wrapper -Xassembler -Xlinker -Xpreprocessor "
                           "-Xclang -mllvm -target --param --sysroot --specs --output --language --include --imacros "
                           "--include-directory --library-directory --define-macro --undefine-macro --for-linker");
}
