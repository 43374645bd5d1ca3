#include "libpat-c/core/library_calls.h"

#include "libpat-c/core/feeders.h"
#include "libpat-c/core/io_calls.h"
#include "libpat-c/core/probe.h"
#include "libpat-c/core/profilers.h"
#include "libpat-c/core/recursion.h"
#include "libpat-c/core/regions.h"
#include "libpat-c/core/runtime.h"
#include "libpat-c/core/settings.h"
#include "libpat-c/core/storage.h"
#include "libpat-c/core/team.h"
#include "libpat-c/core/twins.h"
#include "rif/kind.h"

#include <string.h>

/* A page of the list of all library nodes, for library_calls_reset(). */
struct node_list {
    struct node_list *older;
    size_t count;
    struct spool_node *nodes[510];
};

static struct node_list *listed;

/* CALLERS is 0 unless the experiment has stacks, so the quick search finds no node then. */
HOT_INLINE struct spool_site site_of_routine(const struct library_routine *routine, bool muted, uint64_t callers)
{
    /* Routines are aligned, which by itself would crowd a few slots of the index. */
    return (struct spool_site){
        .name = (const char *)routine, .numbers = ((uintptr_t)routine >> 5) + muted + 2 * callers, .lengths = callers};
}

static void list_node(struct spool_node *node)
{
    storage_lock();
    if (listed == NULL || listed->count == sizeof listed->nodes / sizeof(void *)) {
        struct node_list *page = storage_private(sizeof *page);
        if (page != NULL) {
            page->older = listed;
            listed = page;
        }
    }
    if (listed != NULL && listed->count < sizeof listed->nodes / sizeof(void *))
        listed->nodes[listed->count++] = node;
    storage_unlock();
}

static struct spool_node *add_node(struct thread *thread, struct spool_node *parent,
                                   const struct library_routine *routine, bool muted, uint64_t callers)
{
    struct spool_site text = site_of(routine->name, strlen(routine->name), "", 0, 0, -1);
    struct spool_node model = {.site = site_of_routine(routine, muted, callers),
                               .parent = parent,
                               .region = region_for(&text, routine->kind),
                               .flags = (muted ? NODE_MUTED : 0) | (callers > 1 ? NODE_HAS_CALLERS : 0)};
    if (model.region == NULL)
        return NULL;
    recursion_place(thread, &model);
    pacing_prepare(thread, &model);
    struct spool_node *node = node_add(thread, &model);
    if (node != NULL)
        list_node(node);
    return node;
}

struct spool_node *library_call_add_twin(struct thread *thread, struct spool_node *parent,
                                         const struct spool_node *node)
{
    return add_node(thread, parent, (const struct library_routine *)node->site.name, node->flags & NODE_MUTED,
                    node->site.lengths);
}

static struct spool_node *node_for(struct thread *thread, const struct library_routine *routine, bool muted,
                                   const struct spool_node *earlier)
{
    struct spool_node *parent = team_current_path(thread);
    uint64_t start = thread->stored.top->start != 0 ? clock_now() : 0;
    uint64_t callers = earlier ? earlier->site.lengths : experiment_has_stacks() ? callers_find(parent) + 1ULL : 0;
    struct spool_site site = site_of_routine(routine, muted, callers);
    struct spool_node *node = node_find(thread, parent, &site);
    if (node == NULL)
        node = add_node(thread, parent, routine, muted, callers);
    if (start != 0)
        parent->setup_ticks += clock_now() - start;
    return node;
}

OUT_OF_LINE static struct spool_node *open_slowly(const struct library_routine *routine, bool muted,
                                                  const struct spool_node *earlier)
{
    io_statement_pause();
    if (runtime_is_inside() || (thread_own != NULL && node_is_library_call(thread_own->stored.top->node)))
        return NULL;
    struct thread *thread = runtime_enter();
    if (thread == NULL)
        return NULL;
    bool has_room = thread->skipped == 0 && (!stack_is_full(thread->stored.top) || thread_grow_stack(thread));
    struct spool_node *node = has_room ? node_for(thread, routine, muted, earlier) : NULL;
    if (node == NULL)
        storage_note_loss();
    runtime_leave(thread);
    if (node != NULL)
        probe_open(thread, thread->stored.top + 1, node);
    return node;
}

/* A library call is always timed, and reading the counter takes so long that the search for its node can run meanwhile.
 * 0 if the clock must be read with care. */
HOT_INLINE uint64_t early_reading(void)
{
    return likely(probe_is_plain) ? clock_counter() : 0;
}

/* No library node has another as its child, so a node that is found needs no check for nesting. */
HOT_INLINE struct spool_node *open_node(const struct library_routine *routine, bool muted,
                                        const struct spool_node *earlier)
{
    uint64_t now = early_reading();
    struct thread *thread = LOAD(thread_current);
    struct spool_frame *top = thread->stored.top;
    struct spool_site site = site_of_routine(routine, muted, 0);
    struct spool_node *node = node_find(thread, top->node->scope, &site);
    if (unlikely(node == NULL) || unlikely(stack_is_full(top)))
        return open_slowly(routine, muted, earlier);
    if (likely(now != 0) && may_read_quickly(node)) {
        probe_count(thread, top + 1, node);
        top[1].start = now;
    } else {
        probe_open(thread, top + 1, node);
    }
    return node;
}

HOT_INLINE struct library_call begin(const struct library_routine *routine, const struct spool_node *earlier)
{
    if (likely(profiler_is_on(PROFILER_COMMUNICATION))) {
        struct spool_node *node = open_node(routine, false, earlier);
        return (struct library_call){node, node};
    }
    bool is_traced = settings.trace && profiler_is_on(PROFILER_EVENTS);
    return (struct library_call){.open = is_traced ? open_node(routine, true, earlier) : NULL};
}

struct library_call library_call_begin(const struct library_routine *routine)
{
    return begin(routine, NULL);
}

struct library_call library_call_begin_again(const struct library_routine *routine, const struct spool_node *earlier)
{
    return begin(routine, earlier);
}

struct library_call library_call_begin_muted(const struct library_routine *routine)
{
    return (struct library_call){.open = open_node(routine, true, NULL)};
}

/* A callback may have left regions open, or closed NODE along with one outside it. */
OUT_OF_LINE static bool bring_to_top(struct thread *thread, const struct spool_node *node)
{
    struct spool_frame *frame = thread->stored.top;
    while (frame->node != node && !frame_is_bottom(frame))
        frame--;
    if (frame->node != node)
        return false;
    while (thread->stored.top != frame)
        probe_close(thread, thread->stored.top, NULL);
    return true;
}

uint64_t library_call_end(struct library_call call, const struct transfer *transfer)
{
    if (call.open == NULL)
        return 0;
    uint64_t now = early_reading();
    struct thread *thread = thread_own; /* NULL in the child of a fork */
    if (thread == NULL)
        return 0;
    bool is_top = thread->stored.top->node == call.open;
    if (unlikely(!is_top) && !bring_to_top(thread, call.open))
        return 0;
    struct spool_frame *frame = thread->stored.top;
    uint64_t before = call.open->ticks;
    if (likely(is_top && now != 0 && frame->start != 0) && may_read_quickly(call.open))
        probe_close_timed(thread, frame, frame->start, now, NULL);
    else
        probe_close(thread, frame, NULL);
    uint64_t ticks = call.open->ticks > before ? call.open->ticks - before : 0;
    if (unlikely(twins_are_behind(thread)))
        twins_after_library_call(thread);
    if (transfer != NULL) {
        struct transfer whole = *transfer;
        whole.calls = 1;
        whole.ticks = ticks;
        transfers_add(call.counted, &whole);
    }
    return ticks;
}

void library_calls_reset(void)
{
    storage_lock();
    for (const struct node_list *page = listed; page != NULL; page = page->older) {
        for (size_t i = 0; i < page->count; i++) {
            struct spool_node *node = page->nodes[i];
            node->calls = node->timed = node->ticks = node->seen_ticks = node->setup_ticks = 0;
            node->next_review = 1;
        }
    }
    storage_unlock();
    transfers_reset();
}
