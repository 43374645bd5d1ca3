#include "libpat-c/core/twins.h"

#include "libpat-c/core/counts.h"
#include "libpat-c/core/library_calls.h"
#include "libpat-c/core/probe.h"
#include "libpat-c/core/recursion.h"
#include "libpat-c/core/runtime.h"
#include "libpat-c/core/storage.h"

static bool is_off_tree(const struct spool_node *node)
{
    return node->flags & NODE_OFF_TREE;
}

static struct spool_node *add_twin(struct thread *thread, struct spool_node *parent, const struct spool_node *node)
{
    if (node->region == NULL)
        return node_add(thread, &(struct spool_node){.site = node->site, .parent = parent, .master = node->master});
    if (node_is_library_call(node))
        return library_call_add_twin(thread, parent, node);
    struct spool_node model = {.site = node->site, .parent = parent, .region = node->region};
    if (node->flags & NODE_SUPPRESSED)
        model.flags = NODE_SUPPRESSED | NODE_MUTED;
    model.flags |= node->flags & NODE_PARKED;
    recursion_place(thread, &model);
    pacing_prepare(thread, &model);
    return node_add(thread, &model);
}

/* These give NULL if there is no room. */
static struct spool_node *twin_beneath(struct thread *thread, struct spool_node *parent, const struct spool_node *node)
{
    if (parent == NULL)
        return NULL;
    struct spool_node *twin = node_find(thread, parent->scope, &node->site);
    return twin ? twin : add_twin(thread, parent->scope, node);
}

static struct spool_node *twin_of(struct thread *thread, const struct spool_node *node)
{
    if (node == &node_barred)
        return &node_barred;
    if (node->parent != NULL)
        return twin_beneath(thread, twin_of(thread, node->parent), node);
    if (thread->other_root == NULL)
        thread->other_root = node_add(thread, &(struct spool_node){.site = node->site, .flags = NODE_OFF_TREE});
    return node == thread->root ? thread->other_root : thread->root;
}

/* A walk up the stack that knows the twin of the frame below. */
struct climb {
    struct spool_frame *frame;
    struct spool_node *node, *twin;
};

static struct climb climb_from(struct thread *thread, struct spool_frame *bottom)
{
    return (struct climb){bottom, bottom->node, twin_of(thread, bottom->node)};
}

static bool climb_on(struct thread *thread, struct climb *climb)
{
    if (climb->frame == thread->stored.top || climb->twin == NULL)
        return false;
    struct spool_node *node = (++climb->frame)->node;
    climb->twin = node->parent == climb->node->scope ? twin_beneath(thread, climb->twin, node) : twin_of(thread, node);
    climb->node = node;
    return climb->twin != NULL;
}

static bool make_twins(struct thread *thread, struct spool_frame *bottom)
{
    struct climb climb = climb_from(thread, bottom);
    while (climb_on(thread, &climb))
        continue;
    return climb.twin != NULL && twin_of(thread, thread->root) != NULL &&
           (thread->team_anchor == NULL || twin_of(thread, thread->team_anchor) != NULL);
}

/* The communication profiler's figures outlive the others, and must not lie inside times that start anew. */
static void move_library_calls(struct thread *thread)
{
    for (struct node_walk walk = {0}; nodes_walk(thread, &walk);) {
        struct spool_node *node = walk.node;
        bool moves = !is_off_tree(node) && node_is_library_call(node) && node->calls > 0;
        struct spool_node *twin = moves ? twin_of(thread, node) : NULL;
        if (twin == NULL)
            continue;
        twin->calls += node->calls;
        twin->timed += node->timed;
        twin->ticks += node->ticks;
        node->calls = node->timed = node->ticks = 0;
    }
}

static void clear_figures(struct thread *thread)
{
    move_library_calls(thread);
    for (struct node_walk walk = {0}; nodes_walk(thread, &walk);) {
        if (!is_off_tree(walk.node) && walk.node->region != NULL && !node_is_library_call(walk.node))
            pacing_forget(walk.node);
    }
}

/* Give the call in CLIMB's frame its time up to NOW, and go on with it in NEXT. Its count stays where it began, and
 * TIMED follows the call, so that the two still match when it ends. */
static void carry_over(const struct climb *climb, struct spool_node *next, struct missed_switches missed, uint64_t now)
{
    struct spool_frame *frame = climb->frame;
    struct spool_node *counted = is_off_tree(climb->node) ? climb->twin : climb->node;
    bool is_timed = next->region != NULL && (frame->start != 0 || pacing_may_join(next));
    if (is_timed)
        counted->ticks += missed.on_ticks;
    if (frame->start != 0 && counted == climb->node && !missed.was_cleared) {
        counted->ticks += ticks_between(frame->start + missed.off_ticks, now);
        counted->timed++;
    }
    if (is_timed && next == counted)
        pacing_resume(next);
    frame->start = is_timed ? now : 0;
    STORE(frame->node, next);
}

static void move_stack(struct thread *thread, struct spool_frame *bottom, bool changes_tree,
                       struct missed_switches missed, uint64_t now)
{
    struct climb climb = climb_from(thread, bottom);
    do
        carry_over(&climb, changes_tree ? climb.twin : climb.node, missed, now);
    while (climb_on(thread, &climb));
    if (!changes_tree)
        return;
    if (thread->team_anchor != NULL)
        thread->team_anchor = twin_of(thread, thread->team_anchor);
    struct spool_node *root = thread->root;
    thread->root = thread->other_root;
    thread->other_root = root;
}

/* NULL inside a library call. */
static struct spool_frame *bottom_of_stack(const struct thread *thread)
{
    struct spool_frame *frame = thread->stored.top;
    for (; !frame_is_bottom(frame); frame--) {
        if (node_is_library_call(frame->node))
            return NULL;
    }
    return frame;
}

static void follow(struct thread *thread, bool as_of_now)
{
    struct spool_frame *bottom = bottom_of_stack(thread);
    if (bottom == NULL)
        return;
    const struct spool_switch *shared = switch_of(PROFILER_EXECUTION);
    struct spool_switch state = {.watch = ACQUIRE(shared->watch)};
    state.cleared = ACQUIRE(shared->cleared);
    bool changes_tree = is_off_tree(thread->root) == (watch_is_running(state.watch) && !thread->stored.is_left_out);
    bool must_move = changes_tree || bottom != thread->stored.top;
    if (must_move && !make_twins(thread, bottom)) {
        storage_note_loss();
        must_move = false;
    }
    if (thread->stored.cleared != state.cleared)
        clear_figures(thread);
    uint64_t now = clock_now();
    struct missed_switches missed = switches_missed(thread->stored.watch, thread->stored.cleared, &state, now);
    if (as_of_now || thread->stored.is_left_out)
        missed.off_ticks = missed.on_ticks = 0;
    if (must_move)
        move_stack(thread, bottom, changes_tree, missed, now);
    counts_follow_switch(thread, missed.was_cleared);
    thread->stored.cleared = state.cleared;
    thread->stored.watch = state.watch;
}

void twins_follow_switches(struct thread *thread)
{
    if (thread->suppression_changes != LOAD(suppression_changes))
        suppression_follow(thread);
    follow(thread, thread->left_library_call);
    thread->left_library_call = false;
}

void twins_after_library_call(struct thread *thread)
{
    thread->left_library_call = true;
    if (runtime_enter() != NULL)
        runtime_leave(thread);
    thread->left_library_call = false;
}

bool twins_record_thread(enum wish wish)
{
    struct thread *thread = runtime_enter();
    if (thread == NULL)
        return false;
    bool was_recorded = !thread->stored.is_left_out;
    if (wish != WISH_TO_KNOW) {
        thread->stored.is_left_out = wish == WISH_OFF;
        follow(thread, true);
    }
    runtime_leave(thread);
    return was_recorded;
}
