/* A repository on a PostgreSQL server. libpq itself looks at PGPASSWORD, .pgpass and its other settings. */
#include "analyzers/repository/driver.h"
#include "rif/base/text.h"

#include <inttypes.h>
#include <libpq-fe.h>
#include <string.h>

enum {
    COPY_BYTES = 1 << 16
};

/* "PAT" in ASCII. Writers take turns, as they do on a file, so that ids and the check for a stored run are safe. */
#define WAIT_FOR_WRITERS "SELECT pg_advisory_xact_lock(5259604)"

struct server_connection {
    PGconn *handle;
    struct text rows; /* not yet sent */
};

static PGconn *handle_of(const struct database *database)
{
    return ((struct server_connection *)database->connection)->handle;
}

static void fail(struct database *database, const char *remedy)
{
    const char *message = PQerrorMessage(handle_of(database));
    database_fail(database, "%.*s; %s", (int)strcspn(message, "\n"), message, remedy);
}

static void fail_midway(struct database *database)
{
    bool is_lost = PQstatus(handle_of(database)) != CONNECTION_OK;
    fail(database, is_lost ? "no run is stored in part: try again when the server is back" : "nothing was changed");
}

/* Takes RESULT. */
static void expect(struct database *database, PGresult *result, ExecStatusType status)
{
    if (PQresultStatus(result) != status)
        fail_midway(database);
    PQclear(result);
}

static void add_value(struct text *text, struct value value)
{
    if (value.type == VALUE_INTEGER)
        text_printf(text, "%" PRId64, value.integer);
    else if (value.type == VALUE_REAL)
        text_printf(text, "%.17g", value.real);
    else
        text_add_string(text, value.text);
}

static void ask(struct database *database, const char *sql, struct values values, struct answer *answer)
{
    struct text texts[VALUE_LIMIT] = {0};
    const char *words[VALUE_LIMIT] = {0};
    for (size_t i = 0; i < values.count; i++) {
        if (values.items[i].type == VALUE_NULL)
            continue;
        add_value(&texts[i], values.items[i]);
        words[i] = text_string(&texts[i]);
    }
    PGresult *result = PQexecParams(handle_of(database), sql, (int)values.count, NULL, words, NULL, NULL, 0);
    for (size_t i = 0; i < values.count; i++)
        text_free(&texts[i]);
    answer->width = (size_t)PQnfields(result);
    answer->row_count = (size_t)PQntuples(result);
    for (size_t cell = 0; cell < answer->row_count * answer->width; cell++)
        ARRAY_PUSH(answer->cells,
                   xstrdup(PQgetvalue(result, (int)(cell / answer->width), (int)(cell % answer->width))));
    expect(database, result, answer->width > 0 ? PGRES_TUPLES_OK : PGRES_COMMAND_OK);
}

static void ignore_notice(void *unused, const char *message)
{
    (void)unused, (void)message;
}

static void open_server(struct database *database, const struct database_address *address, enum database_use use)
{
    /* Later words win, so the options override what an address in -db says. */
    const char *const keys[] = {"connect_timeout", "fallback_application_name", "dbname", "host", "port", "user",
                                "password",        "client_encoding",           NULL};
    const char *const words[] = {getenv("PGCONNECT_TIMEOUT") ? NULL : "20",
                                 "pat_db",
                                 address->name,
                                 address->host,
                                 address->port,
                                 address->user,
                                 address->password,
                                 "UTF8",
                                 NULL};
    struct server_connection *connection = database->connection = xcalloc(1, sizeof *connection);
    PGconn *handle = connection->handle = PQconnectdbParams(keys, words, true);
    database->title = PQdb(handle) ? xasprintf("%s on %s", PQdb(handle), PQhost(handle)) : xstrdup("PostgreSQL");
    if (PQstatus(handle) != CONNECTION_OK) {
        fail(database, PQconnectionUsedPassword(handle) && PQconnectionNeedsPassword(handle)
                           ? "give the password in PGPASSWORD, in ~/.pgpass or with -pass"
                           : "check -host, -port, -user, -db and the password");
        return;
    }
    PQsetNoticeProcessor(handle, ignore_notice, NULL);
    if (use == DATABASE_READ) {
        database_ask(database, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", NO_VALUES, NULL);
        return;
    }
    /* Whatever the server's default, we must see what the writer before us has stored. */
    database_ask(database, "BEGIN ISOLATION LEVEL READ COMMITTED", NO_VALUES, NULL);
    database_ask(database, WAIT_FOR_WRITERS, NO_VALUES, NULL);
}

static void close_server(struct database *database)
{
    struct server_connection *connection = database->connection;
    PQfinish(connection->handle);
    text_free(&connection->rows);
    free(connection);
}

static void start_rows(struct database *database, const char *table, size_t width)
{
    (void)width;
    char *sql = xasprintf("COPY %s FROM STDIN", table);
    expect(database, PQexec(handle_of(database), sql), PGRES_COPY_IN);
    free(sql);
}

static void send_rows(struct database *database)
{
    struct server_connection *connection = database->connection;
    if (PQputCopyData(connection->handle, text_string(&connection->rows), (int)connection->rows.length) != 1)
        fail_midway(database);
    text_truncate(&connection->rows, 0);
}

/* Printable text has no tab or line end, which leaves the backslash as the one character special to COPY. */
static void add_escaped(struct text *rows, const char *text)
{
    for (; *text != '\0'; text++) {
        if (*text == '\\')
            text_add_char(rows, '\\');
        text_add_char(rows, *text);
    }
}

static void add_row(struct database *database, struct values values)
{
    struct text *rows = &((struct server_connection *)database->connection)->rows;
    for (size_t i = 0; i < values.count; i++) {
        if (values.items[i].type == VALUE_NULL)
            text_add_string(rows, "\\N");
        else if (values.items[i].type == VALUE_TEXT)
            add_escaped(rows, values.items[i].text);
        else
            add_value(rows, values.items[i]);
        text_add_char(rows, i + 1 < values.count ? '\t' : '\n');
    }
    if (rows->length >= COPY_BYTES)
        send_rows(database);
}

static void end_rows(struct database *database)
{
    PGconn *handle = handle_of(database);
    send_rows(database);
    if (PQputCopyEnd(handle, NULL) != 1) {
        fail_midway(database);
        return;
    }
    for (PGresult *result; !database->has_failed && (result = PQgetResult(handle)) != NULL;)
        expect(database, result, PGRES_COMMAND_OK);
}

const struct driver postgres_driver = {
    .open = open_server,
    .close = close_server,
    .ask = ask,
    .start_rows = start_rows,
    .add_row = add_row,
    .end_rows = end_rows,
    .count_tables_named = "SELECT count(to_regclass($1))",
};
