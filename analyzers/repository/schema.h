/* The tables of a repository, as doc/repository.md gives them. */
#ifndef PAT_REPOSITORY_SCHEMA_H
#define PAT_REPOSITORY_SCHEMA_H

#include "analyzers/repository/database.h"

/* As database_open(), for a repository that this version understands. DATABASE_CREATE makes its tables if need be. */
struct database *repository_open(const struct database_address *address, enum database_use use);

/* Where a run is filed. As a filter, NULL matches all. */
struct shelf {
    const char *application, *version, *experiment;
};

#endif
