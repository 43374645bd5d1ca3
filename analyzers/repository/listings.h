/* What pat_db prints. Trouble fails the database. */
#ifndef PAT_REPOSITORY_LISTINGS_H
#define PAT_REPOSITORY_LISTINGS_H

#include "analyzers/repository/schema.h"

void list_runs(struct database *database, struct shelf filter, bool as_csv);
void list_history(struct database *database, struct shelf filter, const char *region, bool as_csv);
void list_tree(struct database *database, int64_t run, bool as_csv);

#endif
