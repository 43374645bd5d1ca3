#include "config.h"

#include "analyzers/repository/schema.h"

#include <inttypes.h>

/* Never edit a step that was released: add one, which brings an existing repository from the version before. */
static const char *const version_1[] = {
    "CREATE TABLE pat_schema (version BIGINT NOT NULL)",
    "INSERT INTO pat_schema VALUES (0)",
    "CREATE TABLE pat_application (id BIGINT PRIMARY KEY, name TEXT NOT NULL UNIQUE)",
    "CREATE TABLE pat_version (id BIGINT PRIMARY KEY, application BIGINT NOT NULL REFERENCES pat_application, "
    "name TEXT NOT NULL, UNIQUE (application, name))",
    "CREATE TABLE pat_experiment (id BIGINT PRIMARY KEY, version BIGINT NOT NULL REFERENCES pat_version, "
    "name TEXT NOT NULL, UNIQUE (version, name))",
    "CREATE TABLE pat_run (id BIGINT PRIMARY KEY, experiment BIGINT NOT NULL REFERENCES pat_experiment, "
    "fingerprint TEXT NOT NULL UNIQUE, started TEXT, program TEXT NOT NULL, command TEXT NOT NULL, host TEXT NOT NULL, "
    "ranks BIGINT NOT NULL, threads BIGINT NOT NULL, elapsed DOUBLE PRECISION NOT NULL, "
    "time DOUBLE PRECISION NOT NULL, overhead DOUBLE PRECISION NOT NULL, complete BIGINT NOT NULL)",
    "CREATE TABLE pat_region (run BIGINT NOT NULL, id BIGINT NOT NULL, label TEXT NOT NULL, name TEXT NOT NULL, "
    "module TEXT NOT NULL, host TEXT NOT NULL, file TEXT NOT NULL, line_start BIGINT NOT NULL, "
    "line_stop BIGINT NOT NULL, kind BIGINT NOT NULL, calls BIGINT, time DOUBLE PRECISION NOT NULL, "
    "incl_time DOUBLE PRECISION NOT NULL, estimated BIGINT NOT NULL, bytes BIGINT, io BIGINT, PRIMARY KEY (run, id))",
    "CREATE TABLE pat_path (run BIGINT NOT NULL, id BIGINT NOT NULL, parent BIGINT, depth BIGINT NOT NULL, "
    "region BIGINT NOT NULL, calls BIGINT, time DOUBLE PRECISION NOT NULL, incl_time DOUBLE PRECISION NOT NULL, "
    "estimated BIGINT NOT NULL, bytes BIGINT, io BIGINT, PRIMARY KEY (run, id))",
    "CREATE TABLE pat_profile (run BIGINT NOT NULL, pe BIGINT NOT NULL, thread BIGINT NOT NULL, path BIGINT NOT NULL, "
    "calls BIGINT, time DOUBLE PRECISION NOT NULL, incl_time DOUBLE PRECISION NOT NULL, estimated BIGINT NOT NULL, "
    "bytes BIGINT, io BIGINT)",
    "CREATE INDEX pat_profile_run ON pat_profile (run)",
    "CREATE TABLE pat_counter (run BIGINT NOT NULL, id BIGINT NOT NULL, name TEXT NOT NULL, unit TEXT NOT NULL, "
    "derived BIGINT NOT NULL, PRIMARY KEY (run, id))",
    "CREATE TABLE pat_region_count (run BIGINT NOT NULL, region BIGINT NOT NULL, counter BIGINT NOT NULL, "
    "value DOUBLE PRECISION NOT NULL, estimated BIGINT NOT NULL, PRIMARY KEY (run, region, counter))",
    "CREATE TABLE pat_path_count (run BIGINT NOT NULL, path BIGINT NOT NULL, counter BIGINT NOT NULL, "
    "value DOUBLE PRECISION NOT NULL, estimated BIGINT NOT NULL, PRIMARY KEY (run, path, counter))",
    "CREATE TABLE pat_profile_count (run BIGINT NOT NULL, pe BIGINT NOT NULL, thread BIGINT NOT NULL, "
    "path BIGINT NOT NULL, counter BIGINT NOT NULL, value DOUBLE PRECISION NOT NULL, estimated BIGINT NOT NULL)",
    "CREATE INDEX pat_profile_count_run ON pat_profile_count (run)",
    "CREATE TABLE pat_process (run BIGINT NOT NULL, pe BIGINT NOT NULL, world_size BIGINT NOT NULL, "
    "host TEXT NOT NULL, program TEXT NOT NULL, elapsed DOUBLE PRECISION NOT NULL, "
    "user_time DOUBLE PRECISION NOT NULL, system_time DOUBLE PRECISION NOT NULL, ending BIGINT NOT NULL, "
    "ending_code BIGINT NOT NULL)",
    "CREATE INDEX pat_process_run ON pat_process (run)",
    "CREATE TABLE pat_fact (run BIGINT NOT NULL, pe BIGINT, name TEXT NOT NULL, value TEXT NOT NULL)",
    "CREATE INDEX pat_fact_run ON pat_fact (run)",
    "CREATE TABLE pat_loss (run BIGINT NOT NULL, id BIGINT NOT NULL, pe BIGINT, cause TEXT NOT NULL, "
    "count BIGINT NOT NULL, PRIMARY KEY (run, id))",
    "CREATE TABLE pat_toggle (run BIGINT NOT NULL, pe BIGINT NOT NULL, thread BIGINT NOT NULL, label TEXT NOT NULL, "
    "calls BIGINT NOT NULL, time DOUBLE PRECISION NOT NULL, shortest DOUBLE PRECISION NOT NULL, "
    "longest DOUBLE PRECISION NOT NULL)",
    "CREATE INDEX pat_toggle_run ON pat_toggle (run)",
    "CREATE TABLE pat_line (run BIGINT NOT NULL, label TEXT NOT NULL, file TEXT NOT NULL, line BIGINT NOT NULL, "
    "samples BIGINT NOT NULL)",
    "CREATE INDEX pat_line_run ON pat_line (run)",
    "CREATE TABLE pat_seal (run BIGINT NOT NULL, part TEXT NOT NULL, digest BIGINT NOT NULL, PRIMARY KEY (run, part))",
    "CREATE VIEW pat_filed AS SELECT a.name AS application, v.name AS version, e.name AS experiment_name, r.* "
    "FROM pat_run r JOIN pat_experiment e ON e.id = r.experiment JOIN pat_version v ON v.id = e.version "
    "JOIN pat_application a ON a.id = v.application",
    NULL,
};

static const char *const *const steps[] = {version_1};

static void bring_up_to_date(struct database *database, int64_t version)
{
    for (; version < (int64_t)COUNT_OF(steps); version++) {
        for (const char *const *sql = steps[version]; *sql != NULL; sql++)
            database_ask(database, *sql, NO_VALUES, NULL);
        database_ask(database, "UPDATE pat_schema SET version = $1", VALUES(SQL_INTEGER(version + 1)), NULL);
    }
}

struct database *repository_open(const struct database_address *address, enum database_use use)
{
    struct database *database = database_open(address, use);
    if (database == NULL)
        return NULL;
    bool exists = database_has_table(database, "pat_schema");
    int64_t version = exists ? database_number(database, "SELECT max(version) FROM pat_schema", NO_VALUES) : 0;
    if (!exists && use != DATABASE_CREATE)
        database_fail(database, "it holds no runs; store one first, or name another repository with -db");
    else if (exists && version < 1)
        database_fail(database, "its table pat_schema names no version; restore it, or use another repository");
    else if (version > (int64_t)COUNT_OF(steps))
        database_fail(database, "its schema has version %" PRId64 ", and %s knows %zu; use a newer PAT", version,
                      PACKAGE_STRING, COUNT_OF(steps));
    else
        bring_up_to_date(database, version);
    if (database_is_sound(database))
        return database;
    database_close(database);
    return NULL;
}
