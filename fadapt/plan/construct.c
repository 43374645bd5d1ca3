#include "fadapt/plan/construct.h"

#include "fadapt/plan/nest.h"
#include "fadapt/plan/split.h"

/* Where a construct's region lies. */
enum layout {
    LAYOUT_NONE,
    LAYOUT_AROUND, /* every thread that meets the construct counts */
    LAYOUT_INSIDE, /* only those that run its body */
};

/* Where its threads wait. */
enum waiting {
    WAIT_NEVER,
    WAIT_AT_BARRIER,
    WAIT_AT_START,
    WAIT_AT_END
};

struct treatment {
    const char *word;
    enum region_kind kind;
    unsigned topic;
    enum layout layout;
    enum waiting waiting;
    enum region_kind wait_kind;
    const char *cancelled_as;
};

static const struct treatment treatments[ROLE_COUNT] = {
    [ROLE_DO] = {"do", KIND_OMP_DO, TOPIC_DO, LAYOUT_AROUND, WAIT_AT_BARRIER, KIND_BARRIER_WAIT, "DO"},
    [ROLE_SECTIONS] = {"sections", KIND_OMP_SECTIONS, TOPIC_SECTIONS, LAYOUT_AROUND, WAIT_AT_BARRIER, KIND_BARRIER_WAIT,
                       "SECTIONS"},
    [ROLE_WORKSHARE] = {"workshare", KIND_OMP_WORKSHARE, TOPIC_WORKSHARE, LAYOUT_AROUND, WAIT_AT_BARRIER,
                        KIND_BARRIER_WAIT, NULL},
    [ROLE_SINGLE] = {"single", KIND_OMP_SINGLE, TOPIC_SINGLE, LAYOUT_INSIDE, WAIT_AT_BARRIER, KIND_BARRIER_WAIT, NULL},
    [ROLE_MASTER] = {"master", KIND_OMP_MASTER, TOPIC_MASTER, .layout = LAYOUT_INSIDE},
    [ROLE_CRITICAL] = {"critical", KIND_OMP_CRITICAL, TOPIC_CRITICAL, LAYOUT_INSIDE, WAIT_AT_START, KIND_LOCK_WAIT,
                       NULL},
    [ROLE_ORDERED] = {"ordered", KIND_OMP_ORDERED, TOPIC_ORDERED, LAYOUT_INSIDE, WAIT_AT_START, KIND_ORDERED_WAIT,
                      NULL},
    [ROLE_ATOMIC] = {"atomic", KIND_OMP_ATOMIC, TOPIC_ATOMIC, .layout = LAYOUT_AROUND},
    [ROLE_FLUSH] = {"flush", KIND_OMP_FLUSH, TOPIC_FLUSH, .layout = LAYOUT_AROUND},
    [ROLE_BARRIER] = {"barrier", KIND_BARRIER_WAIT, TOPIC_BARRIER, .layout = LAYOUT_AROUND},
    [ROLE_TASK] = {"task", KIND_OMP_TASK, TOPIC_TASK, LAYOUT_INSIDE, .cancelled_as = "TASKGROUP"},
    [ROLE_TASKWAIT] = {"taskwait", KIND_TASK_WAIT, TOPIC_TASK, .layout = LAYOUT_AROUND},
    [ROLE_TASKLOOP] = {"taskloop", KIND_OMP_TASK, TOPIC_TASK, LAYOUT_AROUND, .cancelled_as = "TASKGROUP"},
    [ROLE_TASKGROUP] = {.topic = TOPIC_TASK, .waiting = WAIT_AT_END, .wait_kind = KIND_TASK_WAIT},
};

bool is_cancelled(const struct planner *planner, const struct node *node, const char *type)
{
    for (uint32_t i = node->first; type != NULL && i <= node->last; i++) {
        const struct statement *statement = planner_statement(planner, i);
        if (statement->kind != S_DIRECTIVE || statement->directive->role != ROLE_CANCEL)
            continue;
        const char *point = skip_prefix(statement->action, "LATIONPOINT");
        if (skip_prefix(point ? point : statement->action, type))
            return true;
    }
    return false;
}

struct construct construct_at(const struct planner *planner, const struct node *node)
{
    const struct statement *head = tree_head(planner->tree, node);
    const struct treatment *treatment = &treatments[head->directive->role];
    return (struct construct){node, head, treatment, .cancelled = is_cancelled(planner, node, treatment->cancelled_as)};
}

struct anchor inside_end(const struct node *node)
{
    return node->closed ? before(node->last) : after(node->last);
}

static const char *end_clauses(const struct planner *planner, const struct node *node)
{
    return node->closed ? planner_statement(planner, node->last)->action : "";
}

void replace_end(struct planner *planner, const struct node *node, const char *name, const char *clause)
{
    if (node->closed)
        add_change(planner, node->last, STEP_REMOVE);
    add_directive(planner, after(node->last), planner_text(planner, "end %s%s", name, clause));
}

/* With its brackets; empty for any other directive. */
static const char *critical_name(struct planner *planner, const struct statement *head)
{
    bool named = head->directive->role == ROLE_CRITICAL && *head->action == '(';
    return named ? planner_spelling(planner, (struct span){head->action, skip_group(head->action)}) : "";
}

struct request wait_request(const struct node *node, enum region_kind kind, unsigned topic)
{
    return (struct request){kind, topic, "wait", .extent = extent_of(node)};
}

static void walk_sections(struct planner *planner, const struct node *node, struct context context)
{
    for (const struct node *arm = node->body; arm != NULL; arm = arm->next) {
        if (!arm->headed && arm->body == NULL)
            continue;
        uint32_t opener = arm->headed ? arm->first : node->first;
        struct request request = {KIND_OMP_SECTIONS, context.sealed ? 0 : TOPIC_SECTIONS, "section",
                                  .extent = {opener, arm->last}};
        uint32_t region = open_region(planner, after(opener), request);
        walk_items(planner, arm->body, context);
        close_region(planner, before(arm->next ? arm->next->first : node->last), region);
    }
}

void walk_body(struct planner *planner, const struct construct *construct, struct context context)
{
    const struct node *node = construct->node;
    const struct directive *directive = construct->head->directive;
    const char *clauses = construct->head->action;
    context.sealed |= (directive->traits & TRAIT_SEALED) != 0 || construct->cancelled ||
                      find_word(clauses, "ORDER(") != NULL || find_word(clauses, "REDUCTION(INSCAN,") != NULL;
    context.in_inner_scope = true;
    context.profile = NULL;
    context.tied_loops = directive->shape == SHAPE_LOOP ? tied_loop_count(planner->tree, node) : 0;
    if (directive->shape == SHAPE_LOOP && nest_is_transformed(planner->tree, node))
        doubt(planner, node->first, "TILE or UNROLL makes one of this directive's loops");
    if (directive->shape == SHAPE_SECTIONS)
        walk_sections(planner, node, context);
    else
        walk_items(planner, node->body, context);
}

/* Whether NOWAIT may be put on the construct's end. */
static bool can_defer_barrier(const struct planner *planner, const struct construct *construct)
{
    const char *clauses = construct->head->action;
    return construct->treatment->waiting == WAIT_AT_BARRIER && !construct->cancelled &&
           *end_clauses(planner, construct->node) == '\0' && find_word(clauses, "NOWAIT") == NULL &&
           find_word(clauses, "COPYPRIVATE") == NULL && find_word(clauses, "REDUCTION(TASK,") == NULL;
}

/* The construct's own region and its body, between the two directives. */
static void walk_inside(struct planner *planner, const struct construct *construct, struct request request,
                        struct context context)
{
    const struct node *node = construct->node;
    const struct treatment *treatment = construct->treatment;
    struct request wait = wait_request(node, treatment->wait_kind, request.topics);
    /* A BLOCK directly after the directive would be its whole body, and leave no room for a call. */
    if (request.topics != 0 && treatment->layout != LAYOUT_AROUND && node->body != NULL &&
        node->body->kind == NODE_BLOCK)
        add_statement(planner, after(node->first), false, "continue");
    if (treatment->waiting == WAIT_AT_START)
        close_region(planner, after(node->first), open_region(planner, before(node->first), wait));
    if (treatment->layout != LAYOUT_INSIDE || construct->cancelled)
        request.topics = 0;
    uint32_t region = open_region(planner, after(node->first), request);
    walk_body(planner, construct, context);
    close_region(planner, inside_end(node), region);
    if (treatment->waiting == WAIT_AT_END && node->closed)
        close_region(planner, after(node->last), open_region(planner, before(node->last), wait));
}

/* A barrier at the end is made explicit, so that the wait is timed apart from the work. */
void walk_teamless(struct planner *planner, const struct construct *construct, struct context context)
{
    const struct node *node = construct->node;
    const struct treatment *treatment = construct->treatment;
    const struct directive *directive = construct->head->directive;
    unsigned topic = context.sealed ? 0 : treatment->topic & planner->choices->topics;
    struct request request = {treatment->kind, topic, treatment->word, .extent = extent_of(node)};
    struct request wait = wait_request(node, treatment->wait_kind, topic);

    /* COPYPRIVATE keeps its barrier, so there the wait lies around the work. */
    bool copies = find_word(end_clauses(planner, node), "COPYPRIVATE") != NULL;
    uint32_t outer = NO_REGION, loop = NO_REGION;
    if (treatment->layout == LAYOUT_AROUND || copies)
        outer = open_region(planner, before(node->first), copies ? wait : request);
    if (directive->shape == SHAPE_LOOP)
        loop = open_loop_region(planner, before(node->first), governed_loop(node), context);
    if (construct->opening != NULL)
        add_directive(planner, before(node->first), construct->opening);

    walk_inside(planner, construct, request, context);

    bool deferred = (topic != 0 || construct->opening != NULL) && can_defer_barrier(planner, construct);
    bool was_lone_block = directive->shape == SHAPE_BLOCK && !node->closed && topic != 0;
    if (construct->opening != NULL || deferred || was_lone_block)
        replace_end(planner, node, construct->opening ? inner_name(directive) : directive->name,
                    deferred ? " nowait" : critical_name(planner, construct->head));
    close_region(planner, after(node->last), loop);
    close_region(planner, after(node->last), outer);
    if (deferred && construct->opening == NULL) {
        uint32_t waiting = open_region(planner, after(node->last), wait);
        add_directive(planner, after(node->last), "barrier");
        close_region(planner, after(node->last), waiting);
    }
}
