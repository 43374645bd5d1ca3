/* What pat_db prints. Trouble fails the database. */
#ifndef PAT_REPOSITORY_LISTINGS_H
#define PAT_REPOSITORY_LISTINGS_H

#include "analyzers/repository/schema.h"

struct listing_style {
    bool as_csv;
    const char *data; /* the list of -d, or NULL */
};

void list_runs(struct database *database, struct shelf filter, bool as_csv);
void list_history(struct database *database, struct shelf filter, const char *region,
                  const struct listing_style *style);
void list_tree(struct database *database, int64_t run, const struct listing_style *style);

#endif
