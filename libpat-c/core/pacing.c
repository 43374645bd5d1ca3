#include "libpat-c/core/pacing.h"

#include "libpat-c/core/clock.h"
#include "libpat-c/core/counts.h"
#include "libpat-c/core/watcher.h"
#include "rif/kind.h"

enum {
    WINDOW_CALLS = 1024,
    TINY_IN_TIMING_COSTS = 64, /* so timing the other paths costs under 2% */
    LONG_IN_TINY_CALLS = 16,
    /* The mean gap between samples grows with the calls so far, so that no one sample carries much weight. */
    CALLS_FOR_EACH_OF_GAP = 128,
    LARGEST_MEAN_GAP = 1024,
    /* Among thousands of paths the windows add up, so there the very tiniest are let off early and sampled less. */
    CROWD_OF_PATHS = 1024,
    EARLY_CALLS = 64,
    TINY_IN_TINIEST_CALLS = 8,
    MEAN_GAP_IN_CROWD = 32,
    TYPICAL_MEMORY = 8,
    FRAMES_TO_SEARCH = 64
};

#define NEVER UINT64_MAX

struct pacing pacing = {.long_call = NEVER};

static uint64_t tiny_without_trace;
static const struct spool_costs *present_costs;

static uint64_t tiny_by(const struct spool_costs *costs)
{
    return (uint64_t)LOAD(costs->timed) * TINY_IN_TIMING_COSTS / SPOOL_COST_SCALE;
}

/* Less than at the start, if the processor was slow then. */
static uint64_t present_tiny(void)
{
    uint64_t first = pacing.tiny, now = first > 0 ? tiny_by(LOAD(present_costs)) : 0;
    return now < first ? now : first;
}

static void set_limits(void)
{
    pacing.tiny = pacing.is_tracing ? 0 : tiny_without_trace;
    pacing.long_call = pacing.tiny ? pacing.tiny * LONG_IN_TINY_CALLS : NEVER;
}

void pacing_start(const struct spool_costs *costs, bool exact)
{
    const uint64_t largest_tiny = INT32_MAX / SPOOL_COST_SCALE / LONG_IN_TINY_CALLS / 2;
    uint64_t tiny = tiny_by(costs);
    STORE(present_costs, costs);
    tiny_without_trace = exact ? 0 : tiny < largest_tiny ? tiny : largest_tiny;
    set_limits();
}

/* Only 0 opens the probes' quick way, which reads no counters. */
static uint64_t always_due(const struct spool_node *node)
{
    return (node->flags & NODE_COUNTED) != 0;
}

static void time_every_call(struct spool_node *node)
{
    node->flags &= ~NODE_ESTIMATING;
    node->next_timed = always_due(node);
    node->next_review = node->timed + WINDOW_CALLS;
    node->window_start = (uint32_t)node->ticks;
}

static bool is_crowded(const struct thread *thread)
{
    return thread->node_count > CROWD_OF_PATHS;
}

static void choose_next_sample(struct thread *thread, struct spool_node *node)
{
    uint64_t gap = node->calls / CALLS_FOR_EACH_OF_GAP;
    gap = gap < LARGEST_MEAN_GAP ? gap : LARGEST_MEAN_GAP;
    gap = gap < MEAN_GAP_IN_CROWD && is_crowded(thread) ? MEAN_GAP_IN_CROWD : gap;
    node->flags |= NODE_ESTIMATING;
    node->next_timed = node->calls + 1 + random_below(&thread->random, 2 * (uint32_t)gap);
    node->next_review = 0;
}

/* The calls of a region from itself take no time that its outer call does not already hold. */
static bool needs_no_timing(const struct spool_node *node)
{
    return node->scope == node->parent && !pacing.is_tracing;
}

/* The open untimed calls have been running since START at least, so they are timed from there. */
static void time_open_calls(struct thread *thread, uint64_t start)
{
    struct spool_frame *frame = thread->stored.top;
    for (int i = 0; i < FRAMES_TO_SEARCH && frame->start == 0 && frame->node->region != NULL; i++, frame--) {
        if (needs_no_timing(frame->node))
            continue;
        frame->start = start;
        time_every_call(frame->node);
    }
}

static void always_time(struct thread *thread, struct spool_node *node, const struct spool_node *up_to)
{
    for (; node != up_to && node->region != NULL; node = node->parent) {
        node->flags |= NODE_ALWAYS_TIMED;
        node->next_timed = always_due(node);
    }
    /* In a trace, a call whose entry was not logged must not log its exit. */
    if (!pacing.is_tracing)
        time_open_calls(thread, clock_now());
}

/* Another thread may be enlarging its index: as in node_in_slot(), an old mask is safe with either. */
static void time_all_paths(const struct thread *thread)
{
    size_t slots = ACQUIRE(thread->index_mask) / sizeof(void *) + 1;
    for (size_t i = 0; i < slots; i++) {
        struct spool_node *node = LOAD(LOAD(thread->index)[i]);
        if (node != NULL && node->region != NULL)
            STORE(node->next_timed, always_due(node));
    }
}

void pacing_trace(struct thread *thread, bool is_tracing)
{
    STORE(pacing.is_tracing, is_tracing);
    set_limits();
    if (!is_tracing)
        return;
    for (const struct thread *other = thread_list(); other != NULL; other = other->next)
        time_all_paths(other);
    if (thread != NULL)
        time_open_calls(thread, clock_now());
}

void pacing_prepare(struct thread *thread, struct spool_node *node)
{
    node->next_review = 1;
    if (counts_are_wanted(node))
        node->flags |= NODE_COUNTED;
    enum region_group group = kind_group(node->region->kind);
    if (needs_no_timing(node))
        node->next_timed = NEVER;
    else if (group == GROUP_IO || kind_is_library_call(node->region->kind) || (node->flags & NODE_COUNTED))
        always_time(thread, node, NULL);
    else if (node->scope != NULL)
        /* Nested calls of a cycle hold each other's time many times over, which would multiply any error. */
        always_time(thread, node, node->scope);
}

bool pacing_may_join(const struct spool_node *node)
{
    return node->scope != node->parent && !pacing.is_tracing;
}

void pacing_resume(struct spool_node *node)
{
    /* A first review notes where the region ends. */
    if (node->timed == 0)
        node->next_review = 0;
    node->timed--;
    if (node->flags & NODE_ESTIMATING)
        time_every_call(node);
}

void pacing_forget(struct spool_node *node)
{
    node->calls = node->timed = node->ticks = node->sampled = node->guessed = node->setup_ticks = 0;
    STORE(node->seen_ticks, 0);
    node->guessed_ticks = node->typical = 0;
    time_every_call(node);
    node->next_review = 1;
    if (needs_no_timing(node))
        node->next_timed = NEVER;
}

/* The bias is far too large until the first sample, if the run began on a slow processor. */
static int64_t without_bias(uint64_t ticks)
{
    int64_t rest = (int64_t)ticks * SPOOL_COST_SCALE - LOAD(pacing.sample_bias);
    return rest > SPOOL_COST_SCALE ? rest : SPOOL_COST_SCALE;
}

static void review_sample(struct thread *thread, struct spool_node *node, uint64_t ticks)
{
    uint64_t known = node->timed + node->guessed;
    int64_t untimed = node->calls > known ? (int64_t)(node->calls - known) : 0;
    uint64_t tiny = present_tiny();
    bool is_long = tiny > 0 && ticks > tiny * LONG_IN_TINY_CALLS;
    int64_t each = is_long ? node->typical : without_bias(ticks);
    node->guessed_ticks += each * untimed / SPOOL_COST_SCALE;
    node->guessed += (uint64_t)untimed;
    node->sampled++;
    node->typical += (int32_t)((each - node->typical) / TYPICAL_MEMORY);
    if (is_long || tiny == 0 || node->typical > (int64_t)(2 * tiny * SPOOL_COST_SCALE) ||
        (node->flags & NODE_ALWAYS_TIMED))
        time_every_call(node);
    else
        choose_next_sample(thread, node);
}

static void start_estimating(struct thread *thread, struct spool_node *node, uint64_t ticks, unsigned calls)
{
    node->typical = (int32_t)(ticks * SPOOL_COST_SCALE / calls);
    watcher_note_estimate();
    choose_next_sample(thread, node);
}

static void review_window(struct thread *thread, struct spool_node *node, uint64_t ticks)
{
    uint64_t window_ticks = (uint32_t)((uint32_t)node->ticks - node->window_start), tiny = present_tiny();
    bool proved_tiny = node->timed > 1 && ticks <= pacing.long_call && window_ticks < tiny * WINDOW_CALLS;
    if (!proved_tiny || (node->flags & NODE_ALWAYS_TIMED)) {
        time_every_call(node);
        if (node->timed == 1 && is_crowded(thread))
            node->next_review = 1 + EARLY_CALLS;
        return;
    }
    if (node->timed != 1 + EARLY_CALLS) {
        start_estimating(thread, node, window_ticks, WINDOW_CALLS);
    } else if (window_ticks * TINY_IN_TINIEST_CALLS < tiny * EARLY_CALLS) {
        start_estimating(thread, node, window_ticks, EARLY_CALLS);
    } else {
        node->next_review = 1 + WINDOW_CALLS;
    }
}

void pacing_review(struct thread *thread, struct spool_node *node, uint64_t start, uint64_t ticks)
{
    if (node->flags & NODE_ESTIMATING)
        review_sample(thread, node, ticks);
    else
        review_window(thread, node, ticks);
    if (ticks > pacing.long_call)
        time_open_calls(thread, start);
}
