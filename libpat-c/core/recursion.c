#include "libpat-c/core/recursion.h"

#include <stdbool.h>

static struct spool_node *shown_as(struct spool_node *node)
{
    return node->region != NULL && node->shown != NULL ? node->shown : node;
}

static bool is_on_path(const struct spool_node *path, const struct spool_region *region)
{
    while (path->region != NULL && path->region != region)
        path = path->parent;
    return path->region != NULL;
}

/* REGION's second appearance on PATH as reports show it, or NULL. */
static struct spool_node *second_appearance(struct spool_node *path, const struct spool_region *region)
{
    struct spool_node *deepest = NULL;
    for (path = shown_as(path); path->region != NULL; path = shown_as(path->parent)) {
        if (path->region != region)
            continue;
        if (deepest != NULL)
            return deepest;
        deepest = path;
    }
    return NULL;
}

void recursion_place(struct spool_node *node)
{
    bool repeats = is_on_path(node->parent, node->region);
    node->distinct = node->parent->distinct + !repeats;
    node->shown = repeats ? second_appearance(node->parent, node->region) : NULL;
    if (node->shown == NULL)
        return;
    /* An ancestor with as many distinct regions on its path has the same ones. */
    for (struct spool_node *up = node->parent; up->region != NULL && up->distinct == node->distinct; up = up->parent) {
        if (shown_as(up) == node->shown) {
            node->scope = up;
            return;
        }
    }
}
