/* The data that a listing shows for each region or call path: those of -d. */
#ifndef PAT_REPOSITORY_COLUMNS_H
#define PAT_REPOSITORY_COLUMNS_H

#include "analyzers/repository/catalogue.h"
#include "libpat-c/store/run.h"

#define DATA_SEPARATORS ", \t\r"

struct data_column {
    const char *word;          /* as the user spelled it; heads CSV */
    const char *title;         /* heads a table */
    enum figure_column figure; /* FIGURE_COUNTER if WORD names a counter or a rate */
};

/* A zeroed one is empty. */
struct data_columns {
    ARRAY(struct data_column) chosen;
    struct run counters, rates; /* only the tables of counters: of all the runs that were offered */
};

/* Learn which counters RUN has, and fail the database if they are damaged. */
void columns_offer(struct data_columns *columns, struct database *database, int64_t run);
/* LIST has words between commas, or is NULL for the usual ones. One that no offered run has fails the database. */
bool columns_choose(struct data_columns *columns, struct database *database, const char *list);
void columns_free(struct data_columns *columns);

/* Call OFFER with each word that -d takes for any run. */
void columns_list_words(void (*offer)(const char *word));

/* The id of the counter or rate that RUN knows as WORD, or -1. */
int64_t counter_named(struct database *database, int64_t run, const char *word);

#endif
