#include "analyzers/repository/columns.h"

#include "libpat-c/store/counts.h"
#include "rif/base/text.h"

#include <string.h>

#define ALL_COUNTERS "counters"

static const struct data_column figures[] = {
    {"calls", "# calls", FIGURE_CALLS}, {"time", "Time (s)", FIGURE_TIME}, {"incl_time", "Incl. (s)", FIGURE_INCL_TIME},
    {"bytes", "Bytes", FIGURE_BYTES},   {"io", "I/O bytes", FIGURE_IO},
};

void columns_list_words(void (*offer)(const char *word))
{
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        offer(figures[i].word);
    offer(ALL_COUNTERS);
}

void columns_offer(struct data_columns *columns, struct database *database, int64_t run)
{
    struct answer rows = {0};
    catalogue_counters(database, run, &rows);
    for (size_t row = 0; row < rows.row_count; row++)
        run_counter_row(answer_integer(&rows, row, COUNTER_DERIVED) ? &columns->rates : &columns->counters,
                        answer_text(&rows, row, COUNTER_NAME), "");
    answer_free(&rows);
}

int64_t counter_named(struct database *database, int64_t run, const char *word)
{
    struct answer rows = {0};
    struct run known = {0};
    catalogue_counters(database, run, &rows);
    for (size_t row = 0; row < rows.row_count; row++)
        ARRAY_PUSH(known.counters, (struct run_counter){answer_text(&rows, row, COUNTER_NAME), ""});
    uint32_t found = run_find_counter(&known, word);
    run_free(&known);
    answer_free(&rows);
    return found != RUN_NONE ? (int64_t)found : -1;
}

static void refuse(const struct data_columns *columns, struct database *database, const char *word)
{
    struct text known = {0};
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        text_printf(&known, "%s%s", i > 0 ? ", " : "", figures[i].word);
    ARRAY_FOR(counter, columns->counters.counters)
        text_printf(&known, ", %s", counter->name);
    ARRAY_FOR(rate, columns->rates.counters)
        text_printf(&known, ", %s", rate->name);
    database_fail(
        database,
        "no run in question has '%s'; PAT_RT_HWPC and PAT_RT_RUSAGE=1 record counters, and for these runs -d takes: %s",
        word, text_string(&known));
    text_free(&known);
}

/* WORD must outlive the columns. */
static bool choose(struct data_columns *columns, const char *word)
{
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        if (strcasecmp(word, figures[i].word) == 0) {
            ARRAY_PUSH(columns->chosen, (struct data_column){word, figures[i].title, figures[i].figure});
            return true;
        }
    }
    if (strcasecmp(word, ALL_COUNTERS) == 0) {
        ARRAY_FOR(counter, columns->counters.counters)
            ARRAY_PUSH(columns->chosen, (struct data_column){counter->name, counter->name, FIGURE_COUNTER});
        return columns->counters.counters.count > 0;
    }
    ARRAY_PUSH(columns->chosen, (struct data_column){word, word, FIGURE_COUNTER});
    return run_find_counter(&columns->counters, word) != RUN_NONE ||
           run_find_counter(&columns->rates, word) != RUN_NONE;
}

bool columns_choose(struct data_columns *columns, struct database *database, const char *list)
{
    char *words = xstrdup(list != NULL ? list : "calls,time,incl_time"), *rest = NULL;
    for (char *word = strtok_r(words, DATA_SEPARATORS, &rest); word; word = strtok_r(NULL, DATA_SEPARATORS, &rest)) {
        if (!choose(columns, run_string(&columns->counters, word)))
            refuse(columns, database, word);
    }
    free(words);
    return database_is_sound(database);
}

void columns_free(struct data_columns *columns)
{
    ARRAY_FREE(columns->chosen);
    run_free(&columns->counters);
    run_free(&columns->rates);
}
