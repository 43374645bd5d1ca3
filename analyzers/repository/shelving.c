#include "analyzers/repository/shelving.h"

#include "analyzers/repository/catalogue.h"
#include "analyzers/repository/details.h"
#include "analyzers/repository/figures.h"
#include "analyzers/repository/seal.h"
#include "rif/base/hash.h"
#include "rif/base/text.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>

/* The dumps of one run share its id, and differ in their figures. A spool and its result agree in both. */
static char *fingerprint(const struct model *model)
{
    uint64_t digest = hash_bytes(0, &model->elapsed, sizeof model->elapsed);
    ARRAY_FOR(row, model->run.profile)
        digest = hash_bytes(hash_word(digest, row->calls), &row->time, sizeof row->time);
    return xasprintf("%.64s/%016" PRIx64, model->run.id, digest);
}

/* FIND and ADD take the same VALUES. */
static int64_t find_or_add(struct database *database, const char *find, const char *add, struct values values)
{
    if (database_number(database, find, values) == 0)
        database_ask(database, add, values, NULL);
    return database_number(database, find, values);
}

static int64_t experiment_for(struct database *database, struct shelf shelf)
{
    int64_t application =
        find_or_add(database, "SELECT id FROM pat_application WHERE name = $1",
                    "INSERT INTO pat_application VALUES ((SELECT coalesce(max(id), 0) + 1 FROM pat_application), $1)",
                    VALUES(SQL_TEXT(shelf.application)));
    int64_t version =
        find_or_add(database, "SELECT id FROM pat_version WHERE application = $1 AND name = $2",
                    "INSERT INTO pat_version VALUES ((SELECT coalesce(max(id), 0) + 1 FROM pat_version), $1, $2)",
                    VALUES(SQL_INTEGER(application), SQL_TEXT(shelf.version)));
    return find_or_add(
        database, "SELECT id FROM pat_experiment WHERE version = $1 AND name = $2",
        "INSERT INTO pat_experiment VALUES ((SELECT coalesce(max(id), 0) + 1 FROM pat_experiment), $1, $2)",
        VALUES(SQL_INTEGER(version), SQL_TEXT(shelf.experiment)));
}

static int64_t add_run(struct database *database, const struct model *model, int64_t experiment, const char *print)
{
    int64_t id = database_number(database, "SELECT coalesce(max(id), 0) + 1 FROM pat_run", NO_VALUES);
    time_t seconds = (time_t)(model->start / 1000000000);
    char started[32];
    struct tm fields;
    bool is_dated = seconds > 0 && gmtime_r(&seconds, &fields) && strftime(started, sizeof started, "%FT%TZ", &fields);
    const struct run_process *first = &model->run.processes.items[0];
    struct totals totals = model_totals(model, model->everything);
    database_ask(database, "INSERT INTO pat_run VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)",
                 VALUES(SQL_INTEGER(id), SQL_INTEGER(experiment), SQL_TEXT(print),
                        is_dated ? SQL_TEXT(started) : SQL_NULL, SQL_TEXT(first->program), SQL_TEXT(first->command),
                        SQL_TEXT(first->host), SQL_INTEGER(model->nodes.count),
                        SQL_INTEGER(model->everything.thread_count), SQL_REAL(model->elapsed), SQL_REAL(totals.time),
                        SQL_REAL(totals.overhead), SQL_INTEGER(run_is_complete(&model->run))),
                 NULL);
    return id;
}

int64_t shelve_run(struct database *database, const struct model *model, struct shelf shelf, bool *is_new)
{
    char *print = fingerprint(model);
    int64_t id = database_number(database, "SELECT id FROM pat_run WHERE fingerprint = $1", VALUES(SQL_TEXT(print)));
    *is_new = id == 0;
    if (*is_new && database_is_sound(database)) {
        id = add_run(database, model, experiment_for(database, shelf), print);
        store_figures(database, model, id);
        store_details(database, model, id);
        seal_run(database, id);
    }
    free(print);
    return id;
}

void unshelve_run(struct database *database, int64_t run)
{
    static const char *const of_run[] = {"region",     "path",          "profile", "counter", "region_count",
                                         "path_count", "profile_count", "process", "fact",    "loss",
                                         "toggle",     "line",          "seal"};
    static const char *const left_empty[] = {
        "DELETE FROM pat_experiment WHERE id NOT IN (SELECT experiment FROM pat_run)",
        "DELETE FROM pat_version WHERE id NOT IN (SELECT version FROM pat_experiment)",
        "DELETE FROM pat_application WHERE id NOT IN (SELECT application FROM pat_version)"};
    catalogue_require(database, run);
    for (size_t i = 0; i < COUNT_OF(of_run); i++) {
        char *sql = xasprintf("DELETE FROM pat_%s WHERE run = $1", of_run[i]);
        database_ask(database, sql, VALUES(SQL_INTEGER(run)), NULL);
        free(sql);
    }
    database_ask(database, "DELETE FROM pat_run WHERE id = $1", VALUES(SQL_INTEGER(run)), NULL);
    for (size_t i = 0; i < COUNT_OF(left_empty); i++)
        database_ask(database, left_empty[i], NO_VALUES, NULL);
}
