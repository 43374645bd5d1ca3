/* The call trees of one process, as paths and profile rows. */
#include "libpat-c/store/parts.h"
#include "libpat-c/store/spool_spots.h"
#include "libpat-c/store/spool_tables.h"
#include "libpat-c/store/spool_times.h"
#include "rif/kind.h"

/* Both arrays are indexed by a node's serial, less one. */
struct forest {
    struct spool_image *image;
    struct run_builder *builder;
    size_t count;
    struct path_time *times;
    struct node_place *places;
    struct intern regions;
    struct spots *spots;
};

static bool gather_nodes(struct forest *forest)
{
    size_t found = 0;
    ARRAY_FOR(block, forest->image->blocks) {
        if (block->type != BLOCK_NODES)
            continue;
        uint32_t thread = image_row_at(forest->image, BLOCK_THREAD, block->owner);
        const struct spool_node *node = block->body, *end = node + block->size / sizeof *node;
        for (; node < end; node++) {
            /* Free, or made after the header was read. */
            if (node->serial == 0 || node->serial > forest->count)
                continue;
            if (thread == RUN_NONE || forest->times[node->serial - 1].node != NULL)
                return false;
            forest->times[node->serial - 1] = (struct path_time){.node = node, .seen_ticks = (double)node->seen_ticks};
            forest->places[node->serial - 1].thread = thread;
            found++;
        }
    }
    return found == forest->count;
}

static bool link_anchor(struct forest *forest, uint32_t i)
{
    struct path_time *time = &forest->times[i];
    time->parent = RUN_NONE;
    time->scope = i;
    uint32_t master = time->node->master ? image_node_index(forest->image, time->node->master) : RUN_NONE;
    forest->places[i].path = master < i ? forest->places[master].path : RUN_NONE;
    return master < i || time->node->master == NULL;
}

/* A step of recursion has the path of its scope, unless only that was left out. */
static void place_node(struct forest *forest, uint32_t i, uint32_t region)
{
    const struct path_time *time = &forest->times[i];
    struct node_place *place = &forest->places[i];
    const struct node_place *above = &forest->places[time->scope == i ? time->parent : time->scope];
    place->is_left_out = (time->node->flags & NODE_SUPPRESSED) && (time->node->flags & NODE_MUTED);
    place->has_callers = time->node->flags & NODE_HAS_CALLERS;
    place->path = above->path;
    if (place->is_left_out || (time->scope != i && !above->is_left_out))
        return;
    if (place->has_callers)
        place->path = spots_path_of_callers(forest->spots, time->node->site.lengths - 1, place->path);
    place->path = builder_path(forest->builder, place->path, region);
}

static bool link_node(struct forest *forest, uint32_t i)
{
    struct path_time *time = &forest->times[i];
    if (time->node->region == NULL)
        return link_anchor(forest, i);
    time->parent = image_node_index(forest->image, time->node->parent);
    time->scope = image_node_index(forest->image, time->node->scope);
    uint32_t region = image_row_at(forest->image, BLOCK_REGION, time->node->region);
    if (time->parent >= i || time->scope > i || region == RUN_NONE)
        return false;
    time->region = intern_add(&forest->regions, &region, sizeof region);
    time->is_library_call = kind_is_library_call(forest->builder->run->regions.items[region].kind);
    place_node(forest, i, region);
    return forest->times[time->scope].node->region == time->node->region;
}

/* A thread takes no notice of a switch until it is out of its library call. */
static struct missed_switches missed_by(const struct forest *forest, const struct spool_thread *thread, uint32_t top)
{
    const struct run *run = forest->builder->run;
    bool is_in_region =
        top != RUN_NONE && forest->times[top].node->region != NULL && forest->places[top].path != RUN_NONE;
    if (!is_in_region || !(forest->image->header.profilers & PROFILER_EXECUTION) ||
        kind_is_library_call(run->regions.items[run->paths.items[forest->places[top].path].region].kind))
        return (struct missed_switches){0};
    return parts_missed_by(forest->image, thread);
}

/* Count the open calls up to the end. What a live stack holds beyond the nodes that were read is left out. */
static void read_stack(struct forest *forest, const struct image_block *thread_block)
{
    const struct spool_thread *thread = thread_block->body;
    const struct spool_frame *top = thread->top;
    const struct image_block *stack = image_block_at(forest->image, BLOCK_STACK, top);
    if (stack == NULL)
        return;
    const struct spool_frame *frames = stack->body;
    size_t deepest = ((uintptr_t)top - stack->address) / sizeof *top;
    uint32_t innermost = image_node_index(forest->image, frames[deepest].node);
    struct missed_switches missed = missed_by(forest, thread, innermost);
    if (missed.on_ticks > 0)
        ARRAY_PUSH(forest->builder->run->profile,
                   (struct run_profile){.thread = thread_block->row,
                                        .path = forest->places[innermost].path,
                                        .time = image_seconds(forest->image, (double)missed.on_ticks)});
    uint64_t first = forest->image->header.start_tick;
    uint64_t last = ticks_between(missed.off_ticks, image_last_tick(forest->image));
    for (size_t depth = 1; depth <= deepest; depth++) {
        uint32_t i = image_node_index(forest->image, frames[depth].node);
        if (i == RUN_NONE)
            return;
        if (frames[depth].start >= first) {
            forest->times[i].open_calls++;
            forest->times[i].open_ticks += frames[depth].start < last ? (double)(last - frames[depth].start) : 0;
        }
        if (forest->image->ending != ENDING_EXIT)
            forest->builder->run->threads.items[thread_block->row].open_path = forest->places[i].path;
    }
}

static bool is_muted(const struct path_time *time)
{
    return time->node->region != NULL && (time->node->flags & NODE_MUTED);
}

/* A muted node keeps its path but leaves the sum of times: its callees hang from its caller, who keeps its time. */
static void bypass_muted(struct forest *forest)
{
    struct path_time *times = forest->times;
    struct run_process *process = &forest->builder->run->processes.items[run_last_process(forest->builder->run)];
    for (size_t i = 0; i < forest->count; i++) {
        if (times[i].parent != RUN_NONE && is_muted(&times[times[i].parent]))
            times[i].parent = times[times[i].parent].parent;
    }
    for (size_t i = 0; i < forest->count; i++) {
        if (!is_muted(&times[i]))
            continue;
        if (times[i].parent != RUN_NONE) {
            times[times[i].parent].seen_ticks += times[i].seen_ticks;
            times[times[i].parent].sample_ticks += times[i].sample_ticks + times[i].probe_ticks;
        }
        times[i].parent = RUN_NONE;
        process->upkeep += image_seconds(forest->image, times_probe_cost(&times[i], &forest->image->header.costs));
    }
}

static void add_rows(const struct forest *forest)
{
    struct run *run = forest->builder->run;
    for (size_t i = 0; i < forest->count; i++) {
        const struct path_time *time = &forest->times[i];
        struct node_place place = forest->places[i];
        run->threads.items[place.thread].overhead += image_seconds(forest->image, time->overhead);
        if (time->node->region != NULL && !is_muted(time) && (time->node->calls > 0 || time->own > 0))
            ARRAY_PUSH(run->profile, (struct run_profile){.thread = place.thread,
                                                          .path = place.path,
                                                          .calls = time->node->calls,
                                                          .time = image_seconds(forest->image, time->own),
                                                          .flags = time->flags});
    }
}

static bool read_forest(struct forest *forest)
{
    struct spool_image *image = forest->image;
    if (!gather_nodes(forest))
        return false;
    for (uint32_t i = 0; i < forest->count; i++) {
        if (!link_node(forest, i))
            return false;
    }
    size_t first_row = forest->builder->run->profile.count;
    ARRAY_FOR(block, image->blocks) {
        if (block->type == BLOCK_THREAD)
            read_stack(forest, block);
    }
    struct witnesses witnesses = {.sighting = SPOOL_SIGHTING_MS / 1e3 / image_seconds(image, 1)};
    spool_time_samples(forest->builder, image, forest->times, &witnesses);
    bypass_muted(forest);
    times_settle(forest->times, forest->count, &image->header.costs, witnesses);
    add_rows(forest);
    /* Several nodes have one path under recursion, or when a region is entered from two places in the code. */
    run_merge_profile(forest->builder->run, first_row);
    return true;
}

bool spool_add_profile(struct run_builder *builder, struct spool_image *image)
{
    struct forest forest = {.image = image, .builder = builder, .count = image->header.node_count};
    forest.times = xcalloc(forest.count, sizeof *forest.times);
    forest.places = image->places = xcalloc(forest.count, sizeof *forest.places);
    forest.spots = spool_open_spots(builder, image);
    bool sound = read_forest(&forest);
    spool_close_spots(forest.spots);
    free(forest.times);
    intern_free(&forest.regions);
    return sound || image_damaged(image);
}
