#include "analyzers/repository/catalogue.h"

#include "analyzers/repository/seal.h"

#include <inttypes.h>

static struct value text_or_null(const char *text)
{
    return text != NULL ? SQL_TEXT(text) : SQL_NULL;
}

/* A run whose link to its experiment is broken would be missing without a word. */
static bool all_are_filed(struct database *database)
{
    return database_number(database, "SELECT count(DISTINCT run) FROM pat_seal", NO_VALUES) ==
               database_number(database, "SELECT count(*) FROM pat_filed", NO_VALUES) ||
           database_fail(database, "the list of runs is damaged; restore it, or store the runs again in a new one");
}

/* Applications come in the order in which they were first stored, since servers differ in how they sort text. */
bool catalogue_runs(struct database *database, struct shelf filter, struct answer *runs)
{
    database_ask(
        database,
        "SELECT r.id, application, version, experiment_name, started, ranks, threads, elapsed, complete "
        "FROM pat_filed r JOIN pat_application a ON a.name = r.application "
        "WHERE application = coalesce($1, application) AND version = coalesce($2, version) "
        "AND experiment_name = coalesce($3, experiment_name) ORDER BY a.id, coalesce(started, ''), r.id",
        VALUES(text_or_null(filter.application), text_or_null(filter.version), text_or_null(filter.experiment)), runs);
    for (size_t row = 0; row < runs->row_count; row++)
        seal_holds(database, answer_integer(runs, row, RUN_ID), SEALED_RUN);
    return all_are_filed(database) && database_is_sound(database);
}

bool catalogue_require(struct database *database, int64_t run)
{
    return database_number(database, "SELECT id FROM pat_run WHERE id = $1", VALUES(SQL_INTEGER(run))) != 0 ||
           database_fail(database, "it has no run %" PRId64 "; pat_db --list shows those that it has", run);
}

bool catalogue_tree(struct database *database, int64_t run, struct answer *paths)
{
    return seal_holds(database, run, SEALED_REGIONS) && seal_holds(database, run, SEALED_PATHS) &&
           database_ask(
               database,
               "SELECT r.label, p.calls, p.time, p.incl_time, p.estimated, p.bytes, p.io, p.depth FROM pat_path p "
               "JOIN pat_region r ON r.run = p.run AND r.id = p.region WHERE p.run = $1 ORDER BY p.id",
               VALUES(SQL_INTEGER(run)), paths);
}

bool catalogue_region(struct database *database, int64_t run, int64_t region, struct answer *figures)
{
    return database_ask(
        database,
        "SELECT label, calls, time, incl_time, estimated, bytes, io FROM pat_region WHERE run = $1 AND id = $2",
        VALUES(SQL_INTEGER(run), SQL_INTEGER(region)), figures);
}

bool catalogue_counters(struct database *database, int64_t run, struct answer *counters)
{
    return seal_holds(database, run, SEALED_COUNTERS) &&
           database_ask(database, "SELECT name, derived FROM pat_counter WHERE run = $1 ORDER BY id",
                        VALUES(SQL_INTEGER(run)), counters);
}

bool catalogue_counts(struct database *database, int64_t run, int64_t region, int64_t counter, struct answer *counts)
{
#define COUNTS_OF(place)                                                                                               \
    "SELECT n.value, n.estimated, c.unit FROM pat_" place " p "                                                        \
    "LEFT JOIN pat_" place "_count n ON n.run = p.run AND n." place " = p.id AND n.counter = $2 "                      \
    "LEFT JOIN pat_counter c ON c.run = p.run AND c.id = $2 WHERE p.run = $1 "
    if (region == WHOLE_TREE)
        return database_ask(database, COUNTS_OF("path") "ORDER BY p.id", VALUES(SQL_INTEGER(run), SQL_INTEGER(counter)),
                            counts);
    return database_ask(database, COUNTS_OF("region") "AND p.id = $3",
                        VALUES(SQL_INTEGER(run), SQL_INTEGER(counter), SQL_INTEGER(region)), counts);
}

bool catalogue_losses(struct database *database, int64_t run, struct answer *losses)
{
    return seal_holds(database, run, SEALED_LOSSES) &&
           database_ask(database, "SELECT cause, count FROM pat_loss WHERE run = $1 ORDER BY id",
                        VALUES(SQL_INTEGER(run)), losses);
}
