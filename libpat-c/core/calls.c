#include "libpat-c/core/calls.h"

#include "libpat-c/core/early_ends.h"
#include "libpat-c/core/functions.h"
#include "libpat-c/core/io_calls.h"
#include "libpat-c/core/literals.h"
#include "libpat-c/core/notice.h"
#include "libpat-c/core/probe.h"
#include "libpat-c/core/recursion.h"
#include "libpat-c/core/regions.h"
#include "libpat-c/core/runtime.h"
#include "libpat-c/core/settings.h"
#include "libpat-c/core/storage.h"
#include "libpat-c/core/suppression.h"
#include "libpat-c/core/team.h"
#include "libpat-c/store/spool_writer.h"
#include "rif/kind.h"

#include <stdio.h>
#include <string.h>

static struct spool_node *add_child(struct thread *thread, struct spool_node *parent, struct spool_region *region,
                                    const struct spool_site *site)
{
    struct spool_node model = {.site = *site, .parent = parent, .region = region, .flags = suppression_flags(region)};
    recursion_place(thread, &model);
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
    struct spool_region *region =
        is_function_site(site) ? function_region(site->name) : region_for(site, kind < 0 ? KIND_USER : kind);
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
    io_statement_pause();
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
    if (unlikely(settings.disabled))
        return;
    struct thread *thread = LOAD(thread_current);
    struct spool_frame *top = thread->stored.top;
    const struct spool_site site = {name, file, numbers, lengths};
    struct spool_node *node = node_find(thread, top->node->scope, &site);
    if (likely(node != NULL))
        *node_hint(thread, name) = node;
    if (!probe_try_open(thread, top, node))
        enter_slowly(&(struct spool_site){name, file, numbers, lengths}, *kind);
}

static bool has_name(const struct spool_region *region, const void *wanted)
{
    const struct spool_site *site = wanted;
    return region->name_length == site->lengths && memcmp(region->text, site->name, region->name_length) == 0;
}

static struct spool_frame *frame_named(struct thread *thread, const char *name, uint32_t length)
{
    const struct spool_site wanted = {.name = name, .lengths = length};
    for (struct spool_frame *frame = thread->stored.top; frame->node->region != NULL; frame--) {
        if (length == 0 || has_name(frame->node->region, &wanted))
            return frame;
    }
    if (early_end_claim(has_name, &wanted))
        return NULL;
    note_loss(LOSS_STRAY_END, "region '%.*s' ends but is not open, so that is ignored; pair each end with a start",
              (int)length, name);
    return NULL;
}

/* A function that is not open was entered in another thread or context, which is no mistake of the user's. */
static struct spool_frame *frame_of_function(struct thread *thread, const void *function)
{
    const struct spool_region *region = function_region(function);
    for (struct spool_frame *frame = thread->stored.top; frame->node->region != NULL; frame--) {
        if (frame->node->region == region)
            return frame;
    }
    return NULL;
}

static void note_missing_end(const struct spool_region *inner, const struct spool_region *outer)
{
    char place[512] = "";
    if (inner->file_length > 0 && LOAD(spool_header->losses[LOSS_MISSING_END]) == 0)
        snprintf(place, sizeof place, "%.*s:%d: ", (int)inner->file_length, inner->text + inner->name_length,
                 inner->line_start);
    note_loss(LOSS_MISSING_END,
              "%sregion '%.*s' is still open at the end of '%.*s', so it is closed there; end it on every way out",
              place, (int)inner->name_length, inner->text, (int)outer->name_length, outer->text);
    early_end_note(inner);
}

static void close_inside(struct thread *thread, const struct spool_frame *frame)
{
    const struct spool_region *outer = frame->node->region;
    while (thread->stored.top != frame) {
        const struct spool_region *inner = thread->stored.top->node->region;
        if (inner->kind != SPOOL_KIND_FUNCTION && outer->kind != SPOOL_KIND_FUNCTION)
            note_missing_end(inner, outer);
        probe_close(thread, thread->stored.top, NULL);
    }
}

static void leave_slowly(const struct spool_site *site, const int32_t *line_stop)
{
    io_statement_pause();
    struct thread *thread = runtime_enter();
    if (thread == NULL)
        return;
    struct spool_frame *frame = NULL;
    if (thread->skipped > 0)
        thread->skipped--;
    else if (is_function_site(site))
        frame = frame_of_function(thread, site->name);
    else
        frame = frame_named(thread, site->name, trimmed_length(site->name, site->lengths));
    if (frame != NULL)
        close_inside(thread, frame);
    runtime_leave(thread);
    if (frame != NULL)
        probe_close(thread, thread->stored.top, line_stop);
}

void call_leave(const char *name, uint32_t name_length, const int32_t *line_stop)
{
    if (!settings.disabled)
        leave_slowly(&(struct spool_site){.name = name, .lengths = name_length}, line_stop);
}

void call_leave_function(const void *function)
{
    struct spool_site site = function_site(function);
    leave_slowly(&site, NULL);
}

void call_excuse(struct thread *thread, uint64_t start)
{
    struct spool_frame *top = thread->stored.top;
    if (top->start != 0)
        top->node->scope->setup_ticks += clock_now() - start;
}
