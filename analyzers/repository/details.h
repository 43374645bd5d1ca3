/* Storing what a run holds beside its call tree: its ranks, facts, losses, toggles and sampled lines. */
#ifndef PAT_REPOSITORY_DETAILS_H
#define PAT_REPOSITORY_DETAILS_H

#include "analyzers/model/model.h"
#include "analyzers/repository/database.h"

void store_details(struct database *database, const struct model *model, int64_t run);

#endif
