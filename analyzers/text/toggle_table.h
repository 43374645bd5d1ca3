/* The toggles of a run, in a table for each node. */
#ifndef PAT_TEXT_TOGGLE_TABLE_H
#define PAT_TEXT_TOGGLE_TABLE_H

#include "analyzers/model/model.h"

#include <stdio.h>

void print_toggle_tables(FILE *out, const struct model *model);

#endif
