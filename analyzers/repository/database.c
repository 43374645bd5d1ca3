#include "config.h"

#include "analyzers/repository/driver.h"
#include "analyzers/text/print.h"

#include <stdarg.h>

void answer_free(struct answer *answer)
{
    ARRAY_FOR(cell, answer->cells)
        free(*cell);
    ARRAY_FREE(answer->cells);
    *answer = (struct answer){0};
}

bool database_is_on_server(const struct database_address *address)
{
    return address->host || address->port || address->user || address->password ||
           (address->name &&
            (starts_with(address->name, "postgresql://") || starts_with(address->name, "postgres://")));
}

static const struct driver *driver_for(const struct database_address *address)
{
    if (database_is_on_server(address)) {
#ifdef HAVE_LIBPQ
        return &postgres_driver;
#else
        report_error("this PAT cannot reach a PostgreSQL server; install libpq-dev and build it again");
        return NULL;
#endif
    }
#ifdef HAVE_SQLITE
    return &sqlite_driver;
#else
    report_error("this PAT cannot keep a repository in a file; install libsqlite3-dev and build it again");
    return NULL;
#endif
}

struct database *database_open(const struct database_address *address, enum database_use use)
{
    const struct driver *driver = driver_for(address);
    if (driver == NULL)
        return NULL;
    struct database *database = xcalloc(1, sizeof *database);
    database->driver = driver;
    driver->open(database, address, use);
    if (!database->has_failed)
        return database;
    database_close(database);
    return NULL;
}

bool database_close(struct database *database)
{
    bool done = database_ask(database, "COMMIT", NO_VALUES, NULL);
    database->driver->close(database);
    free(database->title);
    free(database);
    return done;
}

const char *database_title(const struct database *database)
{
    return database->title;
}

bool database_fail(struct database *database, const char *format, ...)
{
    if (database->has_failed)
        return false;
    database->has_failed = true;
    char cause[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return report_error("%s: %s", database->title, cause);
}

bool database_is_sound(const struct database *database)
{
    return !database->has_failed;
}

/* PostgreSQL refuses text that is not UTF-8, and both stores are to hold the same. */
struct clean_values {
    struct value items[VALUE_LIMIT];
    char *texts[VALUE_LIMIT];
};

static struct values clean(struct values values, struct clean_values *copy)
{
    for (size_t i = 0; i < values.count; i++) {
        copy->texts[i] = values.items[i].type == VALUE_TEXT ? printable(values.items[i].text) : NULL;
        copy->items[i] = copy->texts[i] ? SQL_TEXT(copy->texts[i]) : values.items[i];
    }
    return (struct values){copy->items, values.count};
}

static void free_clean(struct clean_values *copy, size_t count)
{
    for (size_t i = 0; i < count; i++)
        free(copy->texts[i]);
}

bool database_ask(struct database *database, const char *sql, struct values values, struct answer *answer)
{
    if (database->has_failed)
        return false;
    struct clean_values copy;
    struct answer unwanted = {0};
    database->driver->ask(database, sql, clean(values, &copy), answer ? answer : &unwanted);
    free_clean(&copy, values.count);
    answer_free(&unwanted);
    return !database->has_failed;
}

int64_t database_number(struct database *database, const char *sql, struct values values)
{
    struct answer answer = {0};
    bool found = database_ask(database, sql, values, &answer) && answer.row_count > 0;
    int64_t number = found ? answer_integer(&answer, 0, 0) : 0;
    answer_free(&answer);
    return number;
}

bool database_has_table(struct database *database, const char *table)
{
    return database_number(database, database->driver->count_tables_named, VALUES(SQL_TEXT(table))) > 0;
}

void database_start_rows(struct database *database, const char *table, size_t width)
{
    if (!database->has_failed)
        database->driver->start_rows(database, table, width);
}

void database_add_row(struct database *database, struct values values)
{
    if (database->has_failed)
        return;
    struct clean_values copy;
    database->driver->add_row(database, clean(values, &copy));
    free_clean(&copy, values.count);
}

void database_end_rows(struct database *database)
{
    if (!database->has_failed)
        database->driver->end_rows(database);
}
