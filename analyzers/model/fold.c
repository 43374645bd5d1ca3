#include "analyzers/model/fold.h"

/* The second appearance of LABEL on the way to NODE, or RUN_NONE. */
static uint32_t second_appearance(const struct intern *tree, uint32_t node, uint32_t label)
{
    uint32_t innermost = RUN_NONE;
    for (; node != RUN_NONE; node = tree_node(tree, node).parent) {
        if (tree_node(tree, node).value != label)
            continue;
        if (innermost != RUN_NONE)
            return innermost;
        innermost = node;
    }
    return RUN_NONE;
}

uint32_t folding_descend(struct folding *folding, uint32_t node, uint32_t label)
{
    uint32_t second = second_appearance(&folding->tree, node, label);
    return second != RUN_NONE ? second : tree_child(&folding->tree, node, label);
}

void folding_build(struct folding *folding, const struct model *model)
{
    const struct run *run = &model->run;
    *folding = (struct folding){.of_path = xcalloc(run->paths.count, sizeof(uint32_t))};
    size_t *uses = xcalloc(run->regions.count, sizeof *uses); /* spares the walk up for most labels */
    for (size_t i = 0; i < run->paths.count; i++) {
        const struct run_path *path = &run->paths.items[i];
        uint32_t parent = path->parent == RUN_NONE ? RUN_NONE : folding->of_path[path->parent];
        uint32_t label = model->labels.of_region[path->region];
        folding->of_path[i] =
            uses[label]++ < 2 ? tree_child(&folding->tree, parent, label) : folding_descend(folding, parent, label);
    }
    free(uses);
}

void folding_free(struct folding *folding)
{
    intern_free(&folding->tree);
    free(folding->of_path);
    *folding = (struct folding){0};
}
