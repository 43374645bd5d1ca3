#include "fadapt/plan/openmp.h"

#include "fadapt/plan/construct.h"
#include "fadapt/plan/split.h"

#include <string.h>

/* One thread going on alone is how tasks are made in the procedures that it calls. */
static bool ends_with_one_thread(const struct planner *planner, const struct node *team)
{
    const struct node *last = last_node(team->body);
    const struct directive *directive = last ? tree_head(planner->tree, last)->directive : NULL;
    return tree_head(planner->tree, team)->directive->role == ROLE_MASTER ||
           (directive != NULL && (directive->role == ROLE_MASTER || directive->role == ROLE_SINGLE));
}

static bool may_leave_tasks(const struct planner *planner, const struct node *team)
{
    if (ends_with_one_thread(planner, team))
        return true;
    for (uint32_t i = team->first; i <= team->last; i++) {
        const struct directive *directive = planner_statement(planner, i)->directive;
        if (directive != NULL && (directive->role == ROLE_TASK || directive->role == ROLE_TASKLOOP))
            return true;
    }
    return false;
}

static struct request team_request(const struct construct *construct)
{
    static const unsigned combined[ROLE_COUNT] = {[ROLE_DO] = TOPIC_PARALLEL_DO,
                                                  [ROLE_SECTIONS] = TOPIC_PARALLEL_SECTIONS,
                                                  [ROLE_WORKSHARE] = TOPIC_PARALLEL_WORKSHARE};
    unsigned topic = combined[construct->head->directive->role];
    return (struct request){KIND_PARALLEL, topic ? topic : TOPIC_PARALLEL, "par", .extent = extent_of(construct->node)};
}

/* Tasks that are left over run at the last barrier, which must then come while the thread's path is still there. */
static void leave_team(struct planner *planner, const struct node *node, struct anchor anchor, uint32_t region)
{
    uint32_t waiting = open_region(planner, anchor, wait_request(node, KIND_BARRIER_WAIT, TOPIC_PARALLEL_END));
    if (waiting != NO_REGION || may_leave_tasks(planner, node))
        add_directive(planner, anchor, "barrier");
    close_region(planner, anchor, waiting);
    close_region(planner, anchor, region);
    add_statement(planner, anchor, false, "call PAT_team_leave()");
}

static void walk_plain_team(struct planner *planner, const struct construct *construct, struct context context)
{
    const struct node *node = construct->node;
    add_statement(planner, before(node->first), false, "call PAT_team_fork()");
    add_statement(planner, after(node->first), false, "call PAT_team_join()");
    uint32_t region = open_region(planner, after(node->first), team_request(construct));
    walk_body(planner, construct, context);
    leave_team(planner, node, inside_end(node), region);
    if (!node->closed)
        replace_end(planner, node, "parallel", "");
}

static void walk_split_team(struct planner *planner, struct construct *construct, const struct split *split,
                            struct context context)
{
    const struct node *node = construct->node;
    add_statement(planner, before(node->first), false, "call PAT_team_fork()");
    add_directive(planner, before(node->first), split->outer);
    add_statement(planner, before(node->first), false, "call PAT_team_join()");
    add_change(planner, node->first, STEP_REMOVE);
    uint32_t region = open_region(planner, before(node->first), team_request(construct));
    construct->opening = split->inner;
    walk_teamless(planner, construct, context);
    leave_team(planner, node, after(node->last), region);
    add_directive(planner, after(node->last), "end parallel");
    split_finish(planner, node, split);
}

static void walk_team(struct planner *planner, struct construct *construct, struct context context)
{
    const struct node *node = construct->node;
    bool combined = strcmp(construct->head->directive->name, "parallel") != 0;
    struct split split = {0};
    const char *obstacle = NULL;
    if (is_cancelled(planner, node, "PARALLEL")) {
        obstacle = "CANCEL PARALLEL would jump over the end of its region";
        construct->cancelled = true;
    } else if (combined) {
        obstacle = split_begin(planner, node, context.in_inner_scope, &split);
    }
    if (obstacle != NULL) {
        forgo_region(planner, team_request(construct), obstacle);
        walk_body(planner, construct, context);
        return;
    }
    planner->has_teams = true;
    if (combined)
        walk_split_team(planner, construct, &split, context);
    else
        walk_plain_team(planner, construct, context);
}

static bool measures_anything(const struct planner *planner)
{
    return planner->survey->has_adp || (planner->choices->topics & ~(unsigned)TOPIC_USER) != 0;
}

void walk_directive(struct planner *planner, const struct node *node, struct context context)
{
    struct construct construct = construct_at(planner, node);
    context.sealed |= context.tied_loops > 0;
    if ((construct.head->directive->traits & TRAIT_TEAM) == 0)
        walk_teamless(planner, &construct, context);
    else if (context.sealed || !measures_anything(planner))
        walk_body(planner, &construct, context);
    else
        walk_team(planner, &construct, context);
}
