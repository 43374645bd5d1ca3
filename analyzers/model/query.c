#include "analyzers/model/query.h"

#include "analyzers/model/suggest.h"
#include "rif/base/memory.h"
#include "rif/base/message.h"
#include "rif/base/text.h"

#include <stdio.h>
#include <string.h>

struct word {
    int kind;
    const char *name, *alias;
};

static const struct word key_words[] = {
    {KEY_GROUP, "group", NULL}, {KEY_FUNCTION, "function", "fu"}, {KEY_MODULE, "module", NULL},
    {KEY_FILE, "file", NULL},   {KEY_KIND, "kind", NULL},         {KEY_CALLTREE, "calltree", "ct"},
    {KEY_PE, "pe", NULL},       {KEY_THREAD, "thread", "ssp"},
};

static const struct word datum_words[] = {
    {DATUM_CALLS, "calls", "traces"},
    {DATUM_TIME, "time", NULL},
    {DATUM_INCL_TIME, "incl_time", NULL},
    {DATUM_TIME_PERCENT, "time%", NULL},
};

struct vocabulary {
    const char *noun, *option;
    const struct word *words;
    size_t count;
};

static const struct vocabulary keys = {"key", "-b", key_words, COUNT_OF(key_words)};
static const struct vocabulary data = {"datum", "-d", datum_words, COUNT_OF(datum_words)};

static const struct word *look_up(const struct vocabulary *vocabulary, const char *spelling)
{
    for (const struct word *word = vocabulary->words; word < vocabulary->words + vocabulary->count; word++) {
        if (strcasecmp(word->name, spelling) == 0 || (word->alias && strcasecmp(word->alias, spelling) == 0))
            return word;
    }
    return NULL;
}

static _Noreturn void refuse(const struct vocabulary *vocabulary, const char *spelling)
{
    const struct vocabulary *other = vocabulary == &keys ? &data : &keys;
    struct suggestion suggestion = {.typed = spelling};
    struct text known = {0};
    for (const struct word *word = vocabulary->words; word < vocabulary->words + vocabulary->count; word++) {
        text_printf(&known, "%s%s", known.length ? ", " : "", word->name);
        if (word->alias != NULL)
            text_printf(&known, " (%s)", word->alias);
        suggestion_offer(&suggestion, word->name);
    }
    char advice[64] = "";
    if (look_up(other, spelling) != NULL)
        snprintf(advice, sizeof advice, "; it belongs after %s", other->option);
    else if (suggestion.best != NULL)
        snprintf(advice, sizeof advice, "; did you mean '%s'?", suggestion.best);
    die_usage("unknown %s '%s'%s\n%s takes: %s", vocabulary->noun, spelling, advice, vocabulary->option,
              text_string(&known));
}

static int kind_of(const struct vocabulary *vocabulary, const char *spelling)
{
    const struct word *word = look_up(vocabulary, spelling);
    if (word == NULL)
        refuse(vocabulary, spelling);
    return word->kind;
}

/* The next word of *LIST, for a query that has COUNT such words; or NULL at the end. */
static const char *next_word(const struct vocabulary *vocabulary, char **list, size_t count)
{
    char *word = strsep(list, ",");
    if (word == NULL)
        return NULL;
    if (count == QUERY_LIMIT)
        die_usage("%s takes at most %d names", vocabulary->option, QUERY_LIMIT);
    word += strspn(word, " \t");
    for (size_t end = strlen(word); end > 0 && strchr(" \t\r", word[end - 1]) != NULL; end--)
        word[end - 1] = '\0';
    return word;
}

void query_add_keys(struct query *query, char *list)
{
    for (const char *word; (word = next_word(&keys, &list, query->key_count)) != NULL;) {
        long long level = 0;
        bool is_level = strncasecmp(word, "ct", 2) == 0 && parse_integer(word + 2, 1, INT32_MAX, &level);
        enum key_kind kind = is_level ? KEY_LEVEL : (enum key_kind)kind_of(&keys, word);
        query->keys[query->key_count++] = (struct key){kind, (uint32_t)level, word};
    }
}

enum datum_kind query_datum(const char *word)
{
    return (enum datum_kind)kind_of(&data, word);
}

void query_add_data(struct query *query, char *list)
{
    for (const char *word; (word = next_word(&data, &list, query->datum_count)) != NULL;)
        query->data[query->datum_count++] = (struct datum){query_datum(word), word};
}

bool query_has_key(const struct query *query, enum key_kind kind)
{
    for (size_t i = 0; i < query->key_count; i++) {
        if (query->keys[i].kind == kind)
            return true;
    }
    return false;
}

bool query_has_datum(const struct query *query, enum datum_kind kind)
{
    for (size_t i = 0; i < query->datum_count; i++) {
        if (query->data[i].kind == kind)
            return true;
    }
    return false;
}
