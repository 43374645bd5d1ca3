#include "fadapt/plan/nest.h"

#include <string.h>

const struct node *governed_loop(const struct node *node)
{
    return node->body->kind == NODE_PROFILE ? node->body->body : node->body;
}

const struct node *inner_loop(const struct node *loop)
{
    const struct node *item = loop->body;
    while (item != NULL && item->kind == NODE_PROFILE)
        item = item->body;
    return item != NULL && item->kind == NODE_DO ? item : NULL;
}

/* Where the count is no plain number, every loop that could belong to the nest does. */
static unsigned claimed_loop_count(const struct tree *tree, const struct node *node)
{
    static const char *const clauses[] = {"COLLAPSE(", "ORDERED(", "TILE("};
    unsigned count = 1;
    for (size_t i = 0; i < COUNT_OF(clauses); i++) {
        const char *clause = find_word(tree_head(tree, node)->action, clauses[i]);
        if (clause == NULL)
            continue;
        struct span digits = {clause + strlen(clauses[i]), skip_digits(clause + strlen(clauses[i]))};
        bool is_count = *digits.to == ')' && !skip_prefix(clause, "TILE(");
        unsigned claimed = is_count ? span_label(digits) : NESTING_LIMIT;
        count = claimed > count ? claimed : count;
    }
    return count;
}

unsigned tied_loop_count(const struct tree *tree, const struct node *node)
{
    unsigned nested = 0, count = claimed_loop_count(tree, node);
    for (const struct node *loop = governed_loop(node); loop != NULL && nested < count; loop = inner_loop(loop))
        nested++;
    return nested;
}

bool nest_is_transformed(const struct tree *tree, const struct node *node)
{
    const struct node *loop = governed_loop(node);
    for (uint32_t i = node->first + 1; i < loop->first; i++)
        if (statement_transforms_loops(&tree->statements[i]))
            return true;
    for (unsigned left = claimed_loop_count(tree, node); loop != NULL && left > 1; left--, loop = inner_loop(loop))
        for (const struct node *item = loop->body; item != NULL; item = item->next)
            if (statement_transforms_loops(&tree->statements[item->first]))
                return true;
    return false;
}
