/* Call paths as users see them: walking down a path, a region that stands on it twice already leads back to its second
 * appearance. */
#ifndef PAT_MODEL_FOLD_H
#define PAT_MODEL_FOLD_H

#include "analyzers/model/forest.h"
#include "analyzers/model/model.h"

struct folding {
    struct intern tree; /* of struct tree_node, whose values are labels */
    uint32_t *of_path;  /* the node for each of the run's paths */
};

void folding_build(struct folding *folding, const struct model *model);
/* The node to which a call of LABEL from NODE leads; it is added if it is new. */
uint32_t folding_descend(struct folding *folding, uint32_t node, uint32_t label);
void folding_free(struct folding *folding);

#endif
