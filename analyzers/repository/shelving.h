/* Putting runs into a repository and taking them out. Both work within the database's one transaction. */
#ifndef PAT_REPOSITORY_SHELVING_H
#define PAT_REPOSITORY_SHELVING_H

#include "analyzers/model/model.h"
#include "analyzers/repository/schema.h"

/* The run's number. If the repository has it already, wherever it is filed, nothing changes and *IS_NEW is false. */
int64_t shelve_run(struct database *database, const struct model *model, struct shelf shelf, bool *is_new);
/* Also removes the experiment, version and application that this leaves empty. */
void unshelve_run(struct database *database, int64_t run);

#endif
