/* Regions for the OpenMP constructs that start no team of threads, and for the waits in them. */
#ifndef PAT_FADAPT_CONSTRUCT_H
#define PAT_FADAPT_CONSTRUCT_H

#include "fadapt/plan/walk.h"

struct construct {
    const struct node *node;
    const struct statement *head;
    const struct treatment *treatment;
    const char *opening; /* replaces the directive, when this is the inner part of a combined one */
    bool cancelled;      /* a thread may jump to its end from inside */
};

struct construct construct_at(const struct planner *planner, const struct node *node);
/* Whether NODE holds a CANCEL or CANCELLATION POINT of this TYPE, which may be NULL. */
bool is_cancelled(const struct planner *planner, const struct node *node, const char *type);

/* The construct with its regions. */
void walk_teamless(struct planner *planner, const struct construct *construct, struct context context);
/* Only what it encloses. */
void walk_body(struct planner *planner, const struct construct *construct, struct context context);

/* The last place within NODE, whose END directive may be missing. */
struct anchor inside_end(const struct node *node);
/* End NODE with the directive END NAME, followed by CLAUSE. */
void replace_end(struct planner *planner, const struct node *node, const char *name, const char *clause);
struct request wait_request(const struct node *node, enum region_kind kind, unsigned topic);

#endif
