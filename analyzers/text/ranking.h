/* Routines ranked by their own time: the table of xtool and of the default report. */
#ifndef PAT_TEXT_RANKING_H
#define PAT_TEXT_RANKING_H

#include "analyzers/model/model.h"

#include <stdio.h>

/* The TOP routines of the whole run. */
void print_ranking(FILE *out, const struct model *model, size_t top);

/* A table of TOP routines for NODE, or for each node if that is NULL. */
void print_node_rankings(FILE *out, const struct model *model, const struct node *node, size_t top);

#endif
