/* A thread's call paths: making nodes, and finding them by parent and site. Only the thread itself may call these. */
#ifndef PAT_CORE_NODES_H
#define PAT_CORE_NODES_H

#include "libpat-c/core/thread.h"
#include "rif/base/hash.h"

HOT_INLINE size_t node_home(const struct spool_node *parent, const char *name)
{
    return ((uintptr_t)parent ^ (uintptr_t)name) * HASH_MULTIPLIER >> 32;
}

HOT_INLINE bool node_matches(const struct spool_node *node, const struct spool_node *parent,
                             const struct spool_site *site)
{
    return likely(node->parent == parent) && likely(node->site.name == site->name) &&
           likely(node->site.file == site->file) && likely(node->site.line == site->line) &&
           likely(node->site.id == site->id) && likely(node->site.name_length == site->name_length) &&
           likely(node->site.file_length == site->file_length);
}

/* The child of PARENT for SITE, or NULL. */
HOT_INLINE struct spool_node *node_find(const struct thread *thread, const struct spool_node *parent,
                                        const struct spool_site *site)
{
    for (size_t at = node_home(parent, site->name);; at++) {
        /* A signal handler may enlarge the index here: an old mask is safe with a new index, not the reverse. */
        size_t slot = at & thread->index_mask;
        IN_THIS_ORDER();
        struct spool_node *node = thread->index[slot];
        if (unlikely(node == NULL) || node_matches(node, parent, site))
            return node;
    }
}

/* Give a new thread its index and its root. False if there is no room. */
bool nodes_start(struct thread *thread);

/* Add a copy of MODEL, whose scope may be NULL for itself. NULL if there is no room. */
struct spool_node *node_add(struct thread *thread, const struct spool_node *model);

/* The anchor at which THREAD continues the path MASTER of another thread; NULL if there is no room. */
struct spool_node *node_anchor(struct thread *thread, struct spool_node *master);

#endif
