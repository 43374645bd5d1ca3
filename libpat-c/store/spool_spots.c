/* The frames that lie beneath the innermost open region continue its path. A wrapped routine, such as malloc or
 * MPI_Send, comes after the frames that called it. */
#include "libpat-c/store/spool_spots.h"

#include "libpat-c/store/counts.h"
#include "rif/base/path.h"
#include "rif/base/text.h"
#include "rif/kind.h"

#include <string.h>
#include <strings.h>

struct placed_spot {
    const struct spool_spot *stored;
    uint32_t open_path;       /* of its node, without a wrapped routine, */
    uint32_t routine;         /* which is this region, or none */
    uint32_t calling, within; /* the paths without and with this frame */
    bool is_beneath;          /* the frame of the open region has been passed */
    bool is_in_routine;       /* so has the wrapper's */
};

/* The counters of one experiment or group are all there or all missing. */
static const struct {
    const char *name;
    enum spot_value first, last;
} counters[SPOT_PEAK] = {
    {"minor_faults", SPOT_MINOR_FAULTS, SPOT_PREEMPTIONS},   {"major_faults", SPOT_MINOR_FAULTS, SPOT_PREEMPTIONS},
    {"waits", SPOT_MINOR_FAULTS, SPOT_PREEMPTIONS},          {"preemptions", SPOT_MINOR_FAULTS, SPOT_PREEMPTIONS},
    {"heap_growth", SPOT_HEAP_GROWTH, SPOT_HEAP_GROWTH},     {"allocations", SPOT_ALLOCATIONS, SPOT_ALLOCATIONS},
    {"allocated_bytes", SPOT_ALLOCATIONS, SPOT_ALLOCATIONS}, {"unfreed_blocks", SPOT_ALLOCATIONS, SPOT_ALLOCATIONS},
    {"unfreed_bytes", SPOT_ALLOCATIONS, SPOT_ALLOCATIONS},   {"peak_bytes", SPOT_ALLOCATIONS, SPOT_ALLOCATIONS},
};

static uint32_t frame_region(struct run_builder *builder, const struct run_location *location)
{
    struct run *run = builder->run;
    char *by_object = xasprintf("[%s]", path_base(location->object));
    const char *name = *location->function ? location->function : run_string(run, by_object);
    free(by_object);
    const char *nothing = run_string(run, "");
    const intptr_t identity[] = {(intptr_t)name, (intptr_t)location->module, KIND_FRAME};
    uint32_t row = intern_add(&builder->regions, identity, sizeof identity);
    if (row == run->regions.count)
        ARRAY_PUSH(run->regions,
                   (struct run_region){.name = name,
                                       .module = location->module,
                                       .host = nothing,
                                       .file = location->source != RUN_NONE ? run->sources.items[location->source].path
                                                                            : nothing,
                                       .kind = KIND_FRAME,
                                       .rif_id = -1});
    return row;
}

static bool is_code_of(const struct run *run, uint32_t path, const struct run_location *location)
{
    for (; path != RUN_NONE; path = run->paths.items[path].parent) {
        const struct run_region *region = &run->regions.items[run->paths.items[path].region];
        if (region->kind == KIND_SUBPROGRAM)
            return strcasecmp(region->name, location->function) == 0 ||
                   (run->paths.items[path].parent == RUN_NONE && strcmp(location->function, "MAIN") == 0);
    }
    return false;
}

/* The code that starts every process and thread tells nothing. */
static bool is_start(const struct run_location *location)
{
    const char *object = path_base(location->object);
    return strcmp(location->function, "_start") == 0 || starts_with(object, "libc.so") ||
           starts_with(object, "libpthread") || starts_with(object, "libgomp");
}

static void add_frame(struct run_builder *builder, struct placed_spot *spot, uint32_t row)
{
    const struct run *run = builder->run;
    const struct run_location *location = &run->locations.items[row];
    if (is_code_of(run, spot->open_path, location)) {
        spot->calling = spot->within = spot->open_path;
        spot->is_beneath = true;
        return;
    }
    if (!spot->is_beneath || builder->locator.names.items[row].is_start ||
        (spot->within == RUN_NONE && is_start(location)))
        return;
    uint32_t region = frame_region(builder, location);
    bool is_nameless_again =
        *location->function == '\0' && spot->within != RUN_NONE && run->paths.items[spot->within].region == region;
    if (!is_nameless_again)
        spot->within = builder_path(builder, spot->within, region);
}

/* The levels of inlined code have consecutive rows, the outer ones first. */
static void add_frames(struct run_builder *builder, struct placed_spot *spot, uint32_t innermost)
{
    uint32_t row = innermost;
    while (builder->run->locations.items[row].inlined_into != RUN_NONE)
        row = builder->run->locations.items[row].inlined_into;
    for (; row <= innermost; row++)
        add_frame(builder, spot, row);
}

static struct placed_spot outermost(const struct spots *spots, const struct spool_spot *stored)
{
    const struct run *run = spots->builder->run;
    const struct node_place *place = stored->node ? image_node_place(spots->image, stored->node) : NULL;
    struct placed_spot spot = {.open_path = place ? place->path : RUN_NONE, .routine = RUN_NONE};
    const struct run_path *path = spot.open_path != RUN_NONE ? &run->paths.items[spot.open_path] : NULL;
    if (path != NULL && kind_is_library_call(run->regions.items[path->region].kind))
        spot = (struct placed_spot){
            .open_path = path->parent, .routine = path->region, .is_in_routine = place->has_callers};
    spot.within = spot.open_path;
    spot.is_beneath = spot.open_path == RUN_NONE;
    return spot;
}

static uint32_t location_of(const struct spots *spots, const struct spool_spot *stored)
{
    return spots->reader.locate(spots->reader.context,
                                &(struct spool_sample){.object = stored->object, .address = stored->address});
}

static void place_spot(struct spots *spots, const struct spool_spot *stored)
{
    bool has_caller = stored->caller != 0 && stored->caller < spots->all.count;
    struct placed_spot spot = has_caller ? spots->all.items[stored->caller] : outermost(spots, stored);
    spot.stored = stored;
    spot.calling = spot.within;
    if (stored->object != NULL && !spot.is_in_routine) {
        uint32_t location = location_of(spots, stored);
        if (location != RUN_NONE)
            add_frames(spots->builder, &spot, location);
        else
            spot.is_in_routine = spot.routine != RUN_NONE;
    }
    ARRAY_PUSH(spots->all, spot);
}

/* Without a stack, a sample in a wrapped routine shows only that routine's own code. */
static uint32_t whole_path(const struct spots *spots, const struct placed_spot *spot)
{
    if (spot->routine == RUN_NONE)
        return spot->within;
    bool is_caller = spot->is_in_routine || spot->stored->values[SPOT_ALLOCATIONS] > 0;
    return builder_path(spots->builder, is_caller ? spot->within : spot->open_path, spot->routine);
}

static bool has_any(const uint64_t *values, enum spot_value first, enum spot_value last)
{
    while (first <= last && values[first] == 0)
        first++;
    return first <= last;
}

/* The path of code that add_frame() passes over, such as libc's, where nothing else is known of the stack. PAT's own
 * code gets one too, since a sample there takes along all that was counted since the last. */
static uint32_t lone_path(const struct spots *spots, const struct spool_spot *stored)
{
    uint32_t location = stored->object != NULL ? location_of(spots, stored) : RUN_NONE;
    struct run *run = spots->builder->run;
    const struct run_location nameless = {.object = stored->object != NULL ? "PAT" : "unknown",
                                          .function = "",
                                          .module = run_string(run, ""),
                                          .source = RUN_NONE};
    uint32_t region = frame_region(spots->builder, location != RUN_NONE ? &run->locations.items[location] : &nameless);
    return builder_path(spots->builder, RUN_NONE, region);
}

bool spots_place(struct spots *spots, uint32_t number, uint32_t *thread, uint32_t *path)
{
    if (number >= spots->all.count)
        return false;
    const struct spool_spot *stored = spots->all.items[number].stored;
    const struct node_place *place = stored->node ? image_node_place(spots->image, stored->node) : NULL;
    if (place == NULL && stored->node != NULL)
        return false;
    *path = whole_path(spots, &spots->all.items[number]);
    if (*path == RUN_NONE && stored->values[SPOT_ALLOCATIONS] == 0)
        *path = lone_path(spots, stored);
    if (*path == RUN_NONE)
        return false;
    *thread = place ? place->thread : spots->reader.thread_of_task(spots->reader.context, stored->task);
    return true;
}

static void add_counts(struct spots *spots, const struct placed_spot *spot, enum spot_value first)
{
    const struct spool_spot *stored = spot->stored;
    uint32_t thread = 0, path = 0;
    if (!has_any(stored->values, 0, SPOT_ALLOCATIONS) ||
        !spots_place(spots, (uint32_t)(spot - spots->all.items), &thread, &path))
        return;
    bool peak_is_behind = stored->values[SPOT_PEAK] != spots->all.items[0].stored->values[SPOT_PEAK];
    struct run *run = spots->builder->run;
    for (size_t i = first; i < COUNT_OF(counters); i++) {
        uint64_t value = stored->values[i == SPOT_PEAK_BYTES && peak_is_behind ? SPOT_LIVE_BYTES : i];
        if (has_any(stored->values, counters[i].first, counters[i].last))
            ARRAY_PUSH(run->counts,
                       (struct run_count){thread, path, run_counter_row(run, counters[i].name, ""), (double)value});
    }
}

static void list_stored(struct spots *spots)
{
    ARRAY_FOR(block, spots->image->blocks) {
        const struct spool_spot *stored = block->body;
        for (size_t i = 0; block->type == BLOCK_SPOTS && i < block->size / sizeof *stored; i++)
            ARRAY_PUSH(spots->stored, &stored[i]);
    }
}

/* MPI's Fortran routines call its C ones, and add nothing to know. */
static bool is_binding(const struct run *run, uint32_t location)
{
    return starts_with(path_base(run->locations.items[location].object), "libmpi");
}

uint32_t spots_path_of_callers(struct spots *spots, uint64_t number, uint32_t open_path)
{
    if (spots->stored.count == 0)
        list_stored(spots);
    ARRAY(const struct spool_spot *) frames = {0};
    for (uint64_t limit = spots->stored.count; number != 0 && number < limit; number = ARRAY_LAST(frames)->caller) {
        ARRAY_PUSH(frames, spots->stored.items[number]);
        limit = number;
    }
    struct placed_spot spot = {.open_path = open_path, .within = open_path, .is_beneath = open_path == RUN_NONE};
    for (size_t i = frames.count; i-- > 0;) {
        uint32_t location = frames.items[i]->object ? location_of(spots, frames.items[i]) : RUN_NONE;
        if (location != RUN_NONE && !is_binding(spots->builder->run, location))
            add_frames(spots->builder, &spot, location);
    }
    ARRAY_FREE(frames);
    return spot.within;
}

void spots_read(struct spots *spots)
{
    list_stored(spots);
    ARRAY_FOR(stored, spots->stored)
        place_spot(spots, *stored);
    if (spots->all.count == 0)
        return;
    struct run *run = spots->builder->run;
    size_t first = run_first_count_of_last_process(run);
    /* The probes' own readings are exact, and must not be counted again. */
    bool has_faults = false;
    for (size_t i = first; i < run->counts.count; i++)
        has_faults |= strcmp(run->counters.items[run->counts.items[i].counter].name, "minor_faults") == 0;
    for (size_t i = 1; i < spots->all.count; i++)
        add_counts(spots, &spots->all.items[i], has_faults ? SPOT_WAITS : SPOT_MINOR_FAULTS);
    run_merge_counts(run, first);
}

uint32_t spots_calling_path(struct spots *spots, uint32_t number, uint32_t usual)
{
    if (number == 0 || number >= spots->all.count)
        return usual;
    const struct placed_spot *spot = &spots->all.items[number];
    return spot->routine == RUN_NONE ? spot->calling : whole_path(spots, spot);
}

void spots_free(struct spots *spots)
{
    ARRAY_FREE(spots->stored);
    ARRAY_FREE(spots->all);
}
