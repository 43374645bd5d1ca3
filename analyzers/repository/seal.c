#include "analyzers/repository/seal.h"

#include "rif/base/hash.h"

#include <inttypes.h>
#include <string.h>

/* The columns of real numbers come first. */
static const struct {
    const char *table, *rows;
    size_t real_columns;
} parts[SEALED_PART_COUNT] = {
    [SEALED_RUN] = {"pat_run", "SELECT elapsed, started, ranks, threads, complete FROM pat_run WHERE id = $1", 1},
    [SEALED_REGIONS] = {"pat_region",
                        "SELECT time, incl_time, id, label, name, module, host, file, line_start, line_stop, kind, "
                        "calls, estimated, bytes, io FROM pat_region WHERE run = $1 ORDER BY id",
                        2},
    [SEALED_PATHS] = {"pat_path",
                      "SELECT time, incl_time, id, parent, depth, region, calls, estimated, bytes, io FROM pat_path "
                      "WHERE run = $1 ORDER BY id",
                      2},
    [SEALED_COUNTERS] = {"pat_counter", "SELECT id, name, unit, derived FROM pat_counter WHERE run = $1 ORDER BY id",
                         0},
    [SEALED_REGION_COUNTS] =
        {"pat_region_count",
         "SELECT value, region, counter, estimated FROM pat_region_count WHERE run = $1 ORDER BY region, counter", 1},
    [SEALED_PATH_COUNTS] =
        {"pat_path_count",
         "SELECT value, path, counter, estimated FROM pat_path_count WHERE run = $1 ORDER BY path, counter", 1},
    [SEALED_LOSSES] = {"pat_loss", "SELECT cause, count FROM pat_loss WHERE run = $1 ORDER BY id", 0},
};

/* Of the values, not of the way in which a store spells them. Above 0. */
static int64_t digest_of(struct database *database, int64_t run, enum sealed_part part)
{
    struct answer rows = {0};
    database_ask(database, parts[part].rows, VALUES(SQL_INTEGER(run)), &rows);
    uint64_t digest = 0;
    for (size_t row = 0; row < rows.row_count; row++) {
        for (size_t column = 0; column < parts[part].real_columns; column++)
            digest = hash_bytes(digest, &(double){answer_real(&rows, row, column)}, sizeof(double));
        for (size_t column = parts[part].real_columns; column < rows.width; column++)
            digest = hash_bytes(digest, answer_text(&rows, row, column), strlen(answer_text(&rows, row, column)));
    }
    answer_free(&rows);
    return (int64_t)(digest >> 1 | 1);
}

void seal_run(struct database *database, int64_t run)
{
    for (enum sealed_part part = 0; part < SEALED_PART_COUNT; part++)
        database_ask(database, "INSERT INTO pat_seal VALUES ($1, $2, $3)",
                     VALUES(SQL_INTEGER(run), SQL_TEXT(parts[part].table), SQL_INTEGER(digest_of(database, run, part))),
                     NULL);
}

bool seal_holds(struct database *database, int64_t run, enum sealed_part part)
{
    int64_t stored = database_number(database, "SELECT digest FROM pat_seal WHERE run = $1 AND part = $2",
                                     VALUES(SQL_INTEGER(run), SQL_TEXT(parts[part].table)));
    return stored == digest_of(database, run, part) ||
           database_fail(database,
                         "run %" PRId64 " is damaged, or was edited in %s; restore the repository, or --remove the "
                         "run and store it again",
                         run, parts[part].table);
}
