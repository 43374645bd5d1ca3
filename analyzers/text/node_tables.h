/* xtool's main output: how busy each node was, and its routines. */
#ifndef PAT_TEXT_NODE_TABLES_H
#define PAT_TEXT_NODE_TABLES_H

#include "analyzers/model/model.h"

#include <stdio.h>

enum {
    NODES_SHOWN_SINGLY = 4
};

struct node_choice {
    const struct node *node; /* NULL for all */
    bool each;               /* a table for each even if they are many, instead of one for their sum */
};

/* Tables of TOP routines, or why the run has none. */
void print_node_tables(FILE *out, const struct model *model, struct node_choice choice, size_t top);

#endif
