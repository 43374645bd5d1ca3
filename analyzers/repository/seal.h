/* SQLite has no checksums, so each run is stored with digests of the rows that pat_db shows. */
#ifndef PAT_REPOSITORY_SEAL_H
#define PAT_REPOSITORY_SEAL_H

#include "analyzers/repository/database.h"

enum sealed_part {
    SEALED_RUN,
    SEALED_REGIONS,
    SEALED_PATHS,
    SEALED_COUNTERS,
    SEALED_REGION_COUNTS,
    SEALED_PATH_COUNTS,
    SEALED_LOSSES,
    SEALED_PART_COUNT
};

/* Call once all rows of RUN are stored. */
void seal_run(struct database *database, int64_t run);
/* Fail the database unless PART of RUN is as it was stored. */
bool seal_holds(struct database *database, int64_t run, enum sealed_part part);

#endif
