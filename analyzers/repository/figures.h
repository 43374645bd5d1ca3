/* A run's regions, call tree and profile as rows of a repository. */
#ifndef PAT_REPOSITORY_FIGURES_H
#define PAT_REPOSITORY_FIGURES_H

#include "analyzers/model/model.h"
#include "analyzers/repository/database.h"

void store_figures(struct database *database, const struct model *model, int64_t run);

#endif
