/* The nest of DO loops under a loop directive. */
#ifndef PAT_FADAPT_NEST_H
#define PAT_FADAPT_NEST_H

#include "fadapt/parse/tree.h"

/* The outermost loop under the directive NODE. */
const struct node *governed_loop(const struct node *node);
/* The loop that begins LOOP's body, or NULL. */
const struct node *inner_loop(const struct node *loop);
/* How many loops the directive NODE claims. */
unsigned tied_loop_count(const struct tree *tree, const struct node *node);
/* Whether TILE or UNROLL makes one of the loops that the directive NODE claims. */
bool nest_is_transformed(const struct tree *tree, const struct node *node);

#endif
