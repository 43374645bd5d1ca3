#include "analyzers/model/query.h"

#include "analyzers/model/suggest.h"
#include "rif/base/memory.h"
#include "rif/base/message.h"
#include "rif/base/text.h"

#include <stdlib.h>
#include <string.h>

/* A name that ends with N takes a number in its place. */
static const struct key_word {
    enum key_kind kind;
    const char *name, *alias;
} key_words[] = {
    {KEY_GROUP, "group", NULL},
    {KEY_FUNCTION, "function", "fu"},
    {KEY_MODULE, "module", NULL},
    {KEY_FILE, "file", NULL},
    {KEY_LINE, "line", NULL},
    {KEY_KIND, "kind", NULL},
    {KEY_CALLTREE, "calltree", "ct"},
    {KEY_LEVEL, "calltreeN", "ctN"},
    {KEY_CALLERS, "callers", NULL},
    {KEY_CALLER, "caller", NULL},
    {KEY_PE, "pe", NULL},
    {KEY_THREAD, "thread", "ssp"},
    {KEY_PARTNER, "partner", NULL},
    {KEY_TOGGLE, "toggle", NULL},
    {KEY_RUN, "run", NULL},
    {KEY_ARGUMENT, "argumentN", "arN"},
    {KEY_RETURN, "return", NULL},
};

static const struct datum_traits datum_words[] = {
    [DATUM_CALLS] = {"calls", "traces", FROM_CALLS, UNIT_COUNT, true},
    [DATUM_TIME] = {"time", NULL, FROM_TIME, UNIT_SECONDS, true},
    [DATUM_INCL_TIME] = {"incl_time", NULL, FROM_TIME, UNIT_SECONDS, false},
    [DATUM_TIME_PERCENT] = {"time%", NULL, FROM_TIME, UNIT_PERCENT, true},
    [DATUM_INCL_TIME_PERCENT] = {"incl_time%", NULL, FROM_TIME, UNIT_PERCENT, false},
    [DATUM_SAMPLES] = {"samples", "samp", FROM_SAMPLES, UNIT_COUNT, true},
    [DATUM_SAMPLE_PERCENT] = {"samp%", "samples%", FROM_SAMPLES, UNIT_PERCENT, true},
    [DATUM_CUM_SAMPLE_PERCENT] = {"cum_samp%", "cum_samples%", FROM_SAMPLES, UNIT_PERCENT, false},
    [DATUM_SAMPLE_PERCENT_LOW] = {"low_samp%", NULL, FROM_SAMPLES, UNIT_PERCENT, false},
    [DATUM_SAMPLE_PERCENT_HIGH] = {"high_samp%", NULL, FROM_SAMPLES, UNIT_PERCENT, false},
    [DATUM_INCL_SAMPLES] = {"incl_samples", "incl_samp", FROM_SAMPLES, UNIT_COUNT, false},
    [DATUM_BYTES] = {"bytes", NULL, FROM_MESSAGES, UNIT_COUNT, true},
    [DATUM_SENT] = {"sent", NULL, FROM_MESSAGES, UNIT_COUNT, true},
    [DATUM_RECEIVED] = {"received", NULL, FROM_MESSAGES, UNIT_COUNT, true},
    [DATUM_MESSAGES] = {"messages", NULL, FROM_MESSAGES, UNIT_COUNT, true},
    [DATUM_IO] = {"io", NULL, FROM_IO, UNIT_COUNT, true},
    [DATUM_IO_READ] = {"input", NULL, FROM_IO, UNIT_COUNT, true},
    [DATUM_IO_WRITTEN] = {"output", NULL, FROM_IO, UNIT_COUNT, true},
    [DATUM_MIN] = {"min", NULL, FROM_TIME, UNIT_SECONDS, false},
    [DATUM_AVG] = {"avg", NULL, FROM_TIME, UNIT_SECONDS, false},
    [DATUM_MAX] = {"max", NULL, FROM_TIME, UNIT_SECONDS, false},
    [DATUM_IMBALANCE] = {"imb_time", NULL, FROM_TIME, UNIT_SECONDS, false},
    [DATUM_IMBALANCE_PERCENT] = {"imb_time%", NULL, FROM_TIME, UNIT_PERCENT, false},
    [DATUM_FLOPS] = {"flops", NULL, FROM_HARDWARE, UNIT_OF_COUNTER, false},
    [DATUM_MFLOPS] = {"mflops", NULL, FROM_HARDWARE, UNIT_RATE, false},
    [DATUM_VECTOR_LENGTH] = {"vl", NULL, FROM_HARDWARE, UNIT_RATE, false},
    [DATUM_IPC] = {"ipc", NULL, FROM_HARDWARE, UNIT_RATE, false},
    [DATUM_L1_MISS_PERCENT] = {"l1_miss%", NULL, FROM_HARDWARE, UNIT_RATE, false},
    [DATUM_L2_MISS_PERCENT] = {"l2_miss%", NULL, FROM_HARDWARE, UNIT_RATE, false},
    [DATUM_L3_MISS_PERCENT] = {"l3_miss%", NULL, FROM_HARDWARE, UNIT_RATE, false},
    [DATUM_TLB_MISS_PERCENT] = {"tlb_miss%", NULL, FROM_HARDWARE, UNIT_RATE, false},
    [DATUM_BRANCH_MISS_PERCENT] = {"branch_miss%", NULL, FROM_HARDWARE, UNIT_RATE, false},
    [DATUM_STALL_PERCENT] = {"stall%", NULL, FROM_HARDWARE, UNIT_RATE, false},
    [DATUM_ALL_COUNTERS] = {"counters", NULL, FROM_COUNTS, UNIT_OF_COUNTER, true},
};

const struct datum_traits *datum_traits(enum datum_kind kind)
{
    return &datum_words[kind < DATUM_ALL_COUNTERS ? kind : DATUM_ALL_COUNTERS];
}

static bool spells(const char *word, const char *name, uint32_t *number)
{
    if (name == NULL || !ends_with(name, "N"))
        return name != NULL && strcasecmp(word, name) == 0;
    size_t stem = strlen(name) - 1;
    long long value = 0;
    if (strncasecmp(word, name, stem) != 0 || !parse_integer(word + stem, 1, INT32_MAX, &value))
        return false;
    *number = (uint32_t)value;
    return true;
}

static bool find_key(const char *word, struct key *key)
{
    *key = (struct key){.spelling = word};
    for (const struct key_word *known = key_words; known < key_words + COUNT_OF(key_words); known++) {
        key->kind = known->kind;
        if (spells(word, known->name, &key->level) || spells(word, known->alias, &key->level))
            return true;
    }
    return false;
}

static enum datum_kind find_datum(const char *word)
{
    uint32_t unused = 0;
    for (size_t i = 0; i < COUNT_OF(datum_words); i++) {
        if (spells(word, datum_words[i].name, &unused) || spells(word, datum_words[i].alias, &unused))
            return (enum datum_kind)i;
    }
    return DATUM_NAMED_COUNTER;
}

void query_list_keys(void (*offer)(const char *word))
{
    for (size_t i = 0; i < COUNT_OF(key_words); i++) {
        char *word = xstrdup(key_words[i].name);
        if (ends_with(word, "N"))
            word[strlen(word) - 1] = '1';
        offer(word);
        free(word);
    }
}

void query_list_data(void (*offer)(const char *word))
{
    for (size_t i = 0; i < COUNT_OF(datum_words); i++)
        offer(datum_words[i].name);
}

/* What the user could have typed. */
struct choices {
    struct suggestion suggestion;
    struct text list;
};

static void offer(struct choices *choices, const char *name, const char *alias)
{
    text_printf(&choices->list, "%s%s", choices->list.length > 0 ? ", " : "", name);
    if (alias != NULL)
        text_printf(&choices->list, " (%s)", alias);
    suggestion_offer(&choices->suggestion, name);
}

static void offer_data(struct choices *choices)
{
    for (size_t i = 0; i < COUNT_OF(datum_words); i++)
        offer(choices, datum_words[i].name, datum_words[i].alias);
}

/* HOME is the option that does take the word, or NULL. */
static _Noreturn void refuse(const struct choices *choices, const char *noun, const char *option, const char *home)
{
    struct text advice = {0};
    if (home != NULL)
        text_printf(&advice, "; it belongs after %s", home);
    else if (choices->suggestion.best != NULL)
        text_printf(&advice, "; did you mean '%s'?", choices->suggestion.best);
    die_usage("unknown %s '%s'%s\n%s takes: %s", noun, choices->suggestion.typed, text_string(&advice), option,
              text_string(&choices->list));
}

static _Noreturn void refuse_key(const char *word)
{
    struct choices choices = {.suggestion.typed = word};
    for (size_t i = 0; i < COUNT_OF(key_words); i++)
        offer(&choices, key_words[i].name, key_words[i].alias);
    refuse(&choices, "key", "-b", find_datum(word) != DATUM_NAMED_COUNTER ? "-d" : NULL);
}

_Noreturn void query_refuse_datum(const char *word, const char *const *counters)
{
    struct choices choices = {.suggestion.typed = word};
    offer_data(&choices);
    for (; *counters != NULL; counters++)
        offer(&choices, *counters, NULL);
    struct key key;
    refuse(&choices, "datum", "-d", find_key(word, &key) ? "-b" : NULL);
}

/* Only the run knows its counters, but a plain slip need not wait for it to be read. */
static bool may_name_counter(const char *word)
{
    struct key key;
    if (*word == '\0' || find_key(word, &key))
        return false;
    struct choices choices = {.suggestion.typed = word};
    offer_data(&choices);
    text_free(&choices.list);
    return choices.suggestion.best == NULL || strpbrk(word, "_:-") != NULL;
}

struct datum query_datum(const char *word)
{
    struct datum datum = {find_datum(word), word};
    if (datum.kind == DATUM_NAMED_COUNTER && !may_name_counter(word))
        query_refuse_datum(word, (const char *const[]){NULL});
    return datum;
}

/* The next word of *LIST, for an OPTION that has COUNT words already; or NULL at the end. */
static const char *next_word(const char *option, char **list, const char *separators, size_t count)
{
    char *word = strsep(list, separators);
    if (word == NULL)
        return NULL;
    if (count == QUERY_LIMIT)
        die_usage("%s takes at most %d names", option, QUERY_LIMIT);
    word += strspn(word, " \t");
    for (size_t end = strlen(word); end > 0 && strchr(" \t\r", word[end - 1]) != NULL; end--)
        word[end - 1] = '\0';
    return word;
}

void query_add_keys(struct query *query, char *list)
{
    for (char *column; (column = strsep(&list, ",")) != NULL;) {
        size_t first = query->key_count;
        for (const char *word; (word = next_word("-b", &column, ":", query->key_count)) != NULL; query->key_count++) {
            if (!find_key(word, &query->keys[query->key_count]))
                refuse_key(word);
            query->keys[query->key_count].is_joined = query->key_count > first;
        }
    }
}

void query_add_data(struct query *query, char *list)
{
    for (const char *word; (word = next_word("-d", &list, ",", query->datum_count)) != NULL;)
        query->data[query->datum_count++] = query_datum(word);
}

static bool is_among_keys(const struct query *query, enum key_kind kind, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (query->keys[i].kind == kind)
            return true;
    }
    return false;
}

bool query_has_key(const struct query *query, enum key_kind kind)
{
    return is_among_keys(query, kind, query->key_count);
}

bool query_parts_by(const struct query *query, enum key_kind kind)
{
    return is_among_keys(query, kind, query->key_count + query->summed_keys);
}

bool query_has_datum(const struct query *query, enum datum_kind kind)
{
    for (size_t i = 0; i < query->datum_count; i++) {
        if (query->data[i].kind == kind)
            return true;
    }
    return false;
}

bool query_reads(const struct query *query, enum datum_source source)
{
    for (size_t i = 0; i < query->datum_count; i++) {
        if (datum_traits(query->data[i].kind)->source == source)
            return true;
    }
    return datum_traits(query->sort)->source == source;
}

bool query_lists_sampled_lines(const struct query *query)
{
    for (size_t i = 0; i < query->datum_count; i++) {
        if (datum_traits(query->data[i].kind)->source != FROM_SAMPLES)
            return false;
    }
    return query->datum_count > 0 && datum_traits(query->sort)->source == FROM_SAMPLES &&
           query_parts_by(query, KEY_LINE);
}

size_t query_column_end(const struct query *query, size_t first)
{
    size_t end = first + 1;
    while (end < query->key_count && query->keys[end].is_joined)
        end++;
    return end;
}

size_t query_last_column(const struct query *query)
{
    size_t first = query->key_count > 0 ? query->key_count - 1 : 0;
    while (first > 0 && query->keys[first].is_joined)
        first--;
    return first;
}
