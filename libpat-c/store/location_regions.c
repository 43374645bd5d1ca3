/* Which region, if any, a location's code belongs to. */
#include "libpat-c/store/locations.h"
#include "rif/base/path.h"
#include "rif/kind.h"

#include <string.h>

#define PARALLEL_MARK "_par_"

/* The subprograms and parallel regions, chained by the name of their routine. */
struct region_index {
    struct intern names;
    ARRAY(uint32_t) first; /* for each name */
    uint32_t *next;        /* for each region */
};

static size_t routine_length(const struct run_region *region)
{
    const char *mark = region->kind == KIND_PARALLEL ? strstr(region->name, PARALLEL_MARK) : NULL;
    return mark ? (size_t)(mark - region->name) : strlen(region->name);
}

static struct region_index index_regions(const struct run *run)
{
    struct region_index index = {.next = xcalloc(run->regions.count, sizeof *index.next)};
    for (uint32_t row = 0; row < run->regions.count; row++) {
        const struct run_region *region = &run->regions.items[row];
        if (region->kind != KIND_SUBPROGRAM && region->kind != KIND_PARALLEL)
            continue;
        uint32_t name = intern_add(&index.names, region->name, routine_length(region));
        if (name == index.first.count)
            ARRAY_PUSH(index.first, RUN_NONE);
        index.next[row] = index.first.items[name];
        index.first.items[name] = row;
    }
    return index;
}

static bool holds_line(const struct run *run, const struct run_region *region, const struct run_location *location)
{
    return location->source != RUN_NONE && location->line >= region->line_start &&
           (region->line_stop == 0 || location->line <= region->line_stop) &&
           strcmp(path_base(region->file), path_base(run->sources.items[location->source].path)) == 0;
}

/* How well REGION, which has the right name, fits; 0 for not at all. Symbols alone tell no module of an internal
 * procedure, and terse debug information none of an inlined one. */
static int64_t fit(const struct run *run, const struct run_region *region, const struct run_location *location,
                   const struct routine_name *name)
{
    bool has_line = holds_line(run, region, location), same_module = strcmp(region->module, name->module) == 0;
    if (region->kind == KIND_PARALLEL && !(name->is_outlined && has_line))
        return 0;
    if (has_line)
        return 3 + (int64_t)region->line_start;
    if (same_module)
        return 2;
    bool may_lack_module = name->is_unsure || *region->host != '\0' || location->inlined_into != RUN_NONE;
    return *name->module == '\0' && may_lack_module;
}

static uint32_t best_named(const struct run *run, const struct region_index *index, const char *routine,
                           const struct run_location *location, const struct routine_name *name)
{
    uint32_t number = intern_find(&index->names, routine, strlen(routine)), best = RUN_NONE;
    int64_t best_fit = 0;
    for (uint32_t row = number < index->first.count ? index->first.items[number] : RUN_NONE; row != RUN_NONE;
         row = index->next[row]) {
        int64_t its_fit = fit(run, &run->regions.items[row], location, name);
        if (its_fit > best_fit) {
            best = row;
            best_fit = its_fit;
        }
    }
    return best;
}

/* The linker knows every main program as MAIN__. A subprogram that is open while that runs can only be itself. */
static const char *main_program_name(const struct run *run)
{
    ARRAY_FOR(sample, run->samples) {
        const struct run_location *location = &run->locations.items[sample->location];
        if (sample->path == RUN_NONE || location->source != RUN_NONE || strcmp(location->function, "MAIN") != 0)
            continue;
        uint32_t top = sample->path;
        while (run->paths.items[top].parent != RUN_NONE)
            top = run->paths.items[top].parent;
        const struct run_region *region = &run->regions.items[run->paths.items[top].region];
        if (region->kind == KIND_SUBPROGRAM && *region->module == '\0')
            return region->name;
    }
    return "MAIN";
}

/* The outlined constructs of a main program bear the linker's name also in the debug information. */
static const char *routine_around(const struct run *run, const struct run_location *location, const char *usual)
{
    ARRAY_FOR(region, run->regions) {
        if (region->kind == KIND_SUBPROGRAM && *region->module == '\0' && *region->host == '\0' &&
            region->line_stop > 0 && holds_line(run, region, location))
            return region->name;
    }
    return usual;
}

void locator_match_regions(const struct locator *locator, struct run *run)
{
    struct region_index index = index_regions(run);
    const char *main_name = main_program_name(run);
    for (size_t i = 0; i < locator->names.count; i++) {
        struct run_location *location = &run->locations.items[i];
        const struct routine_name *name = &locator->names.items[i];
        const char *routine = name->name;
        if (strcmp(routine, "MAIN") == 0 && *name->module == '\0')
            routine = name->is_outlined ? routine_around(run, location, main_name) : main_name;
        location->region = best_named(run, &index, routine, location, name);
        if (location->region == RUN_NONE && name->is_unsure && location->source == RUN_NONE &&
            strcmp(location->object, run->processes.items[0].program) == 0)
            location->region = best_named(run, &index, name_in_upper_case(&run->strings, routine), location, name);
        if (location->region == RUN_NONE)
            continue;
        location->function = run->regions.items[location->region].name;
        location->module = run->regions.items[location->region].module;
    }
    intern_free(&index.names);
    ARRAY_FREE(index.first);
    free(index.next);
}
