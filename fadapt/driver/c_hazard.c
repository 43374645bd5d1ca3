#include "fadapt/driver/c_hazard.h"

#include "fadapt/driver/child.h"

#include <ctype.h>
#include <string.h>

static bool is_word_char(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

/* Whether the preprocessed text from START to END holds NAME or __NAME__ as a word. */
static bool holds_attribute(const char *start, const char *end, const char *name)
{
    for (const char *at = start; (at = memmem(at, (size_t)(end - at), name, strlen(name))) != NULL; at++) {
        size_t margin = at[-1] == '_' && at[-2] == '_' ? 2 : 0;
        if (!is_word_char(*(at - margin - 1)) && !is_word_char(at[strlen(name) + strspn(at + strlen(name), "_")]))
            return true;
    }
    return false;
}

/* The end of the bracketed list that follows AT. */
static const char *end_of_list(const char *at)
{
    at += strcspn(at, "([");
    for (int depth = 0; *at != '\0'; at++) {
        depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
        if (depth == 0)
            break;
    }
    return at;
}

static bool uses_attribute(const char *text, const char *name)
{
    static const char *const openers[] = {"__attribute", "[[gnu::", "[[__gnu__::"};
    for (size_t i = 0; i < COUNT_OF(openers); i++)
        for (const char *at = text; (at = strstr(at, openers[i])) != NULL; at = end_of_list(at))
            if (holds_attribute(at + strlen(openers[i]), end_of_list(at), name))
                return true;
    return false;
}

const char *c_hazard(const struct pass *pass)
{
    if (pass_find(pass, "-fno-instrument-functions") != NULL)
        return NULL;
    word_list command = pass_command(pass, "-o -M* " PASS_SIDE_OUTPUTS);
    WORDS_ADD(&command, "-E");
    struct outcome read = child_run(&command, pass->input);
    const char *hazard = NULL;
    if (uses_attribute(text_string(&read.output), "naked"))
        hazard = "it has a naked function, which cannot make a call";
    else if (uses_attribute(text_string(&read.output), "ifunc"))
        hazard = "it has an ifunc resolver, which runs before PAT is loaded";
    text_free(&read.output);
    text_free(&read.messages);
    return hazard;
}
