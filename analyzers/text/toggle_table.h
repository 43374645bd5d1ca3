/* The toggles of a run, in a table for each node. */
#ifndef PAT_TEXT_TOGGLE_TABLE_H
#define PAT_TEXT_TOGGLE_TABLE_H

#include "analyzers/model/ranks.h"

#include <stdio.h>

/* Many nodes get one table that compares them, and their own only if NODES names them. */
void print_toggle_tables(FILE *out, const struct model *model, const struct rank_list *nodes);

#endif
