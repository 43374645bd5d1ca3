/* A connection to SQLite or PostgreSQL, behind one face. SQL is written once, with $1, $2, ... for its values: users'
 * text is never part of a statement. */
#ifndef PAT_REPOSITORY_DATABASE_H
#define PAT_REPOSITORY_DATABASE_H

#include "rif/base/array.h"

#include <stdbool.h>
#include <stdint.h>

/* Each may be NULL. With any but NAME, or a postgresql:// address as NAME, it is a server; else NAME is a file. */
struct database_address {
    const char *name, *host, *port, *user, *password;
};

bool database_is_on_server(const struct database_address *address);

enum value_type {
    VALUE_NULL,
    VALUE_INTEGER,
    VALUE_REAL,
    VALUE_TEXT
};

struct value {
    enum value_type type;
    union {
        int64_t integer;
        double real;
        const char *text; /* any bytes: those that are no printable UTF-8 are stored as \xNN */
    };
};

struct values {
    const struct value *items;
    size_t count;
};

#define SQL_NULL ((struct value){.type = VALUE_NULL})
#define SQL_INTEGER(number) ((struct value){.type = VALUE_INTEGER, .integer = (int64_t)(number)})
#define SQL_REAL(number) ((struct value){.type = VALUE_REAL, .real = (number)})
#define SQL_TEXT(string) ((struct value){.type = VALUE_TEXT, .text = (string)})
#define VALUES(...) ((struct values){(struct value[]){__VA_ARGS__}, COUNT_OF(((struct value[]){__VA_ARGS__}))})
#define NO_VALUES ((struct values){0})

/* What a query found, as text; a null is "". A zeroed answer is empty. */
struct answer {
    size_t width, row_count;
    ARRAY(char *) cells;
};

static inline const char *answer_text(const struct answer *answer, size_t row, size_t column)
{
    return answer->cells.items[row * answer->width + column];
}

static inline int64_t answer_integer(const struct answer *answer, size_t row, size_t column)
{
    return strtoll(answer_text(answer, row, column), NULL, 10);
}

static inline double answer_real(const struct answer *answer, size_t row, size_t column)
{
    return strtod(answer_text(answer, row, column), NULL);
}

void answer_free(struct answer *answer);

enum database_use {
    DATABASE_READ,
    DATABASE_CHANGE,
    DATABASE_CREATE /* as DATABASE_CHANGE, but a missing file is made */
};

struct database;

/* Connect, and begin a transaction; one that may write waits for other writers. NULL: an error was reported. */
struct database *database_open(const struct database_address *address, enum database_use use);
/* Commit, unless something has failed. False: an error was reported, and the database is as it was. */
bool database_close(struct database *database);

/* For messages. Holds no password. */
const char *database_title(const struct database *database);
/* Report an error, after the title. From the first failure on, the functions below do nothing. Always false. */
__attribute__((format(printf, 2, 3))) bool database_fail(struct database *database, const char *format, ...);
bool database_is_sound(const struct database *database);

/* Run one statement. ANSWER may be NULL; the caller frees it. */
bool database_ask(struct database *database, const char *sql, struct values values, struct answer *answer);
/* The first value that a query finds, or 0. */
int64_t database_number(struct database *database, const char *sql, struct values values);
bool database_has_table(struct database *database, const char *table);

/* Add many rows, each with a value for every column of TABLE. No other statement may come between these calls. */
void database_start_rows(struct database *database, const char *table, size_t width);
void database_add_row(struct database *database, struct values values);
void database_end_rows(struct database *database);

#endif
