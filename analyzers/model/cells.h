/* Parts a run's paths into cells: the paths of one cell agree in every key of a query that is not a number. */
#ifndef PAT_MODEL_CELLS_H
#define PAT_MODEL_CELLS_H

#include "analyzers/model/forest.h"
#include "analyzers/model/model.h"
#include "analyzers/model/query.h"

struct cells {
    struct intern names;
    struct intern tree;   /* of struct tree_node, whose values are names; empty without a key that needs it */
    struct intern values; /* for each cell, a number for each key: a node of TREE for a calltree, else a name */
    uint32_t *of_path;
    bool *is_outermost; /* for each path: none above it is in its cell */
};

void cells_build(struct cells *cells, const struct model *model, const struct query *query);
void cells_free(struct cells *cells);

static inline uint32_t cells_value(const struct cells *cells, uint32_t cell, size_t key)
{
    return ((const uint32_t *)(const void *)intern_key(&cells->values, cell))[key];
}

#endif
