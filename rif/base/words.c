#include "rif/base/words.h"

#include "rif/base/message.h"
#include "rif/base/path.h"
#include "rif/base/text.h"

#include <ctype.h>
#include <string.h>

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

void words_add_command(word_list *words, const char *variable)
{
    const char *value = getenv(variable);
    if (value != NULL && strchr(value, '/') != NULL && path_is_program(value))
        WORDS_ADD(words, value);
    else
        words_add_variable(words, variable);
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
