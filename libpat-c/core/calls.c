#include "libpat-c/core/calls.h"

#include "libpat-c/core/literals.h"
#include "libpat-c/core/notice.h"
#include "libpat-c/core/probe.h"
#include "libpat-c/core/recursion.h"
#include "libpat-c/core/regions.h"
#include "libpat-c/core/runtime.h"
#include "libpat-c/core/storage.h"
#include "libpat-c/core/team.h"
#include "rif/kind.h"

#include <string.h>

static struct spool_node *add_child(struct thread *thread, struct spool_node *parent, struct spool_region *region,
                                    const struct spool_site *site)
{
    struct spool_node model = {.site = *site, .parent = parent, .region = region};
    recursion_place(&model);
    pacing_prepare(thread, &model);
    return node_add(thread, &model);
}

/* Literal arguments become the node's site, for the fast path to find. Variables never do: their text may change. */
static struct spool_node *child_for(struct thread *thread, const struct spool_site *site, int kind)
{
    struct spool_node *parent = team_current_path(thread);
    struct spool_node *node = node_find(thread, parent, site);
    if (node != NULL)
        return node;
    struct spool_region *region = region_for(site, kind < 0 ? KIND_USER : kind);
    if (region == NULL)
        return NULL;
    struct spool_site by_text = region_site(region);
    node = node_find(thread, parent, &by_text);
    if (node != NULL)
        return node;
    uint64_t start = clock_now();
    node = add_child(thread, parent, region, is_literal(site->name) && is_literal(site->file) ? site : &by_text);
    if (thread->stored.top->start != 0)
        parent->setup_ticks += clock_now() - start;
    return node;
}

static bool make_room_on_stack(struct thread *thread)
{
    return !stack_is_full(thread->stored.top) || thread_grow_stack(thread);
}

OUT_OF_LINE static void enter_slowly(const struct spool_site *site, int kind)
{
    struct thread *thread = runtime_enter();
    if (thread == NULL)
        return;
    struct spool_node *node = thread->skipped == 0 && make_room_on_stack(thread) ? child_for(thread, site, kind) : NULL;
    if (node == NULL) {
        thread->skipped++;
        storage_note_loss();
    }
    runtime_leave(thread);
    if (node != NULL)
        probe_open(thread, thread->stored.top + 1, node);
}

void call_enter(uint64_t numbers, const char *name, const int32_t *kind, const char *file, uint64_t lengths)
{
    struct thread *thread = thread_current;
    struct spool_frame *top = thread->stored.top;
    struct spool_node *node = node_find(thread, top->node->scope, &(struct spool_site){name, file, numbers, lengths});
    if (!probe_try_open(thread, top, node))
        enter_slowly(&(struct spool_site){name, file, numbers, lengths}, *kind);
}

static struct spool_frame *frame_named(struct thread *thread, const char *name, uint32_t length)
{
    for (struct spool_frame *frame = thread->stored.top; frame->node->region != NULL; frame--) {
        const struct spool_region *region = frame->node->region;
        if (length == 0 || (region->name_length == length && memcmp(region->text, name, length) == 0))
            return frame;
    }
    return NULL;
}

/* Close what is open inside the region called NAME. False if there is no such region. */
static bool unwind_to(struct thread *thread, const char *name, uint32_t length)
{
    struct spool_frame *frame = frame_named(thread, name, length);
    if (frame == NULL) {
        note_loss(LOSS_STRAY_END, "region '%.*s' ends but is not open, so that is ignored; pair each end with a start",
                  (int)length, name);
        return false;
    }
    while (thread->stored.top != frame) {
        const struct spool_region *inner = thread->stored.top->node->region;
        note_loss(LOSS_MISSING_END,
                  "%.*s:%d: region '%.*s' is still open at the end of '%.*s', so it is closed there; end it on every "
                  "way out",
                  (int)inner->file_length, inner->text + inner->name_length, inner->line_start, (int)inner->name_length,
                  inner->text, (int)length, name);
        probe_close(thread, thread->stored.top, NULL);
    }
    return true;
}

void call_leave(const char *name, uint32_t name_length, const int32_t *line_stop)
{
    struct thread *thread = runtime_enter();
    if (thread == NULL)
        return;
    bool is_open = false;
    if (thread->skipped > 0)
        thread->skipped--;
    else
        is_open = unwind_to(thread, name, trimmed_length(name, name_length));
    runtime_leave(thread);
    if (is_open)
        probe_close(thread, thread->stored.top, line_stop);
}
