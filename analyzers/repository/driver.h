/* What SQLite and PostgreSQL each supply to database.c. A driver reports trouble through database_fail(). */
#ifndef PAT_REPOSITORY_DRIVER_H
#define PAT_REPOSITORY_DRIVER_H

#include "analyzers/repository/database.h"

enum {
    VALUE_LIMIT = 24 /* of a statement or row */
};

struct database {
    const struct driver *driver;
    void *connection; /* the driver's own */
    char *title;
    bool has_failed;
};

/* Text that reaches a driver is printable UTF-8. */
struct driver {
    /* Sets the title first. */
    void (*open)(struct database *database, const struct database_address *address, enum database_use use);
    /* Drops what was not committed. Also called after open() has failed. */
    void (*close)(struct database *database);
    void (*ask)(struct database *database, const char *sql, struct values values, struct answer *answer);
    void (*start_rows)(struct database *database, const char *table, size_t width);
    void (*add_row)(struct database *database, struct values values);
    void (*end_rows)(struct database *database);
    const char *count_tables_named; /* SQL */
};

extern const struct driver sqlite_driver, postgres_driver;

#endif
