/* Computes expressions into new variables before a parallel region, of which each thread gets a copy. */
#ifndef PAT_FADAPT_HOIST_H
#define PAT_FADAPT_HOIST_H

#include "fadapt/plan/planner.h"

struct hoisted {
    const char *name;
    struct span expression;
    const char *type;
    bool is_inner; /* a bound of a collapsed loop, which without OpenMP is evaluated on each outer trip */
    bool of_loop;  /* else of the directive, which only OpenMP reads */
    uint32_t statement;
};

struct hoister {
    struct planner *planner;
    bool conditional; /* only a build with OpenMP needs any of it */
    bool in_block;    /* set by hoist_commit(): the caller must end a BLOCK */
    ARRAY(struct hoisted) values;
    ARRAY(struct span) loop_variables;
};

/* The name to write in place of EXPRESSION; NULL if that is empty or a plain number. */
const char *hoist_from_directive(struct hoister *hoister, struct span expression, const char *type);
/* The bounds and step of the DO statement over VARIABLE. Call it for the outermost loop first. */
void hoist_from_loop(struct hoister *hoister, uint32_t statement, struct span variable);

/* Add the steps, at ANCHOR, and a clause to DIRECTIVE. Returns NULL; or, having added nothing, why it cannot. */
const char *hoist_commit(struct hoister *hoister, struct anchor anchor, bool in_inner_scope, struct text *directive);
void hoist_free(struct hoister *hoister);

#endif
