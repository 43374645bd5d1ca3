#include "analyzers/model/sites.h"

#include "rif/base/path.h"

#include <string.h>

enum {
    DEEPEST_INLINING = 64
};

struct builder {
    struct sites *sites;
    const struct model *model;
    struct intern finer; /* the sites after the paths */
    bool parts_lines;
};

static struct site blank_site(enum site_kind kind)
{
    return (struct site){kind, RUN_NONE, RUN_NONE, RUN_NONE, RUN_NONE, RUN_NONE, RUN_NONE, RUN_NONE, RUN_NONE};
}

static uint32_t add_site(struct builder *builder, struct site site)
{
    uint32_t number = (uint32_t)builder->model->run.paths.count + intern_add(&builder->finer, &site, sizeof site);
    if (number == builder->sites->all.count)
        ARRAY_PUSH(builder->sites->all, site);
    return number;
}

/* The probes know better than a line table which loop of a procedure was running. */
static bool is_code_of_path(const struct model *model, uint32_t path, uint32_t region)
{
    const struct run *run = &model->run;
    if (region == RUN_NONE || path == RUN_NONE)
        return false;
    if (run->regions.items[region].kind != KIND_SUBPROGRAM)
        return true;
    for (; path != RUN_NONE; path = run->paths.items[path].parent) {
        uint32_t open = run->paths.items[path].region;
        if (model->labels.of_region[open] == model->labels.of_region[region])
            return true;
        if (run->regions.items[open].kind == KIND_SUBPROGRAM)
            return false;
    }
    return false;
}

static uint32_t place_line(struct builder *builder, uint32_t path, uint32_t location)
{
    if (!builder->parts_lines || path == RUN_NONE)
        return path;
    struct site site = builder->sites->all.items[path];
    site.kind = SITE_LINE;
    site.parent = path;
    site.location = location;
    return add_site(builder, site);
}

/* For a location that is not inlined, or has a region. */
static struct sample_sites place_outermost(struct builder *builder, uint32_t path, uint32_t location)
{
    const struct run *run = &builder->model->run;
    const struct run_location *place = &run->locations.items[location];
    uint32_t rest = place_line(builder, path, RUN_NONE);
    if (is_code_of_path(builder->model, path, place->region)) {
        uint32_t line = place->line > 0 ? place_line(builder, path, location) : rest;
        return (struct sample_sites){line, line, rest};
    }
    struct site site = blank_site(SITE_SAMPLED);
    site.parent = site.path = path;
    site.location = location;
    site.region = place->region;
    return (struct sample_sites){add_site(builder, site), rest, rest};
}

static struct sample_sites place_sample(struct builder *builder, uint32_t path, uint32_t location)
{
    const struct run *run = &builder->model->run;
    uint32_t inlined[DEEPEST_INLINING];
    size_t depth = 0;
    for (const struct run_location *place; place = &run->locations.items[location], depth < DEEPEST_INLINING;) {
        if (place->region != RUN_NONE || place->inlined_into == RUN_NONE)
            break;
        inlined[depth++] = location;
        location = place->inlined_into;
    }
    struct sample_sites found = place_outermost(builder, path, location);
    while (depth > 0) {
        struct site site = blank_site(SITE_SAMPLED);
        site.parent = found.count;
        site.path = path;
        site.location = inlined[--depth];
        found.count = add_site(builder, site);
    }
    return found;
}

static void grow_sampled(struct sampled_path *path)
{
    struct sampled_path old = *path;
    path->slot_count = old.slot_count > 0 ? 2 * old.slot_count : 4;
    path->slots = xcalloc(path->slot_count, sizeof *path->slots);
    for (uint32_t i = 0; i < old.slot_count; i++) {
        if (old.slots[i].location != 0)
            *sampled_slot(path, old.slots[i].location - 1) = old.slots[i];
    }
    free(old.slots);
}

static bool ignores_callers(const struct query *query)
{
    return query_lists_sampled_lines(query) && !query_has_datum(query, DATUM_INCL_SAMPLES) &&
           query->sort != DATUM_INCL_SAMPLES && !query_parts_by(query, KEY_CALLTREE) &&
           !query_parts_by(query, KEY_LEVEL) && !query_parts_by(query, KEY_CALLER) &&
           !query_parts_by(query, KEY_CALLERS);
}

/* A library is sampled under a great many paths, and the hottest lines need no site for each. */
static void place_locations(struct builder *builder, bool is_flat)
{
    const struct run *run = &builder->model->run;
    uint32_t *of_location = builder->sites->of_location = xcalloc(run->locations.count, sizeof *of_location);
    for (uint32_t i = 0; i < run->locations.count; i++) {
        struct site site = blank_site(SITE_SAMPLED);
        site.location = i;
        of_location[i] = is_flat && run->locations.items[i].region == RUN_NONE ? add_site(builder, site) : RUN_NONE;
    }
}

static void place_samples(struct builder *builder, const struct query *query)
{
    const struct run *run = &builder->model->run;
    struct sites *sites = builder->sites;
    sites->sampled_count = run->paths.count + 1;
    sites->sampled = xcalloc(sites->sampled_count, sizeof *sites->sampled);
    for (size_t i = 0; i < run->paths.count; i++)
        sites->sampled[i + 1].is_library_call =
            kind_is_library_call(run->regions.items[run->paths.items[i].region].kind);
    place_locations(builder, ignores_callers(query));
    ARRAY_FOR(sample, run->samples) {
        struct sampled_path *path = &sites->sampled[(uint32_t)(sample->path + 1)];
        if (path->is_library_call || sites->of_location[sample->location] != RUN_NONE)
            continue;
        if (2 * path->used >= path->slot_count)
            grow_sampled(path);
        struct sampled_location *slot = sampled_slot(path, sample->location);
        if (slot->location != 0)
            continue;
        *slot = (struct sampled_location){sample->location + 1, place_sample(builder, sample->path, sample->location)};
        path->used++;
    }
}

static uint32_t place_transfer(struct builder *builder, uint32_t path, uint32_t partner, uint32_t io_file)
{
    if (partner == RUN_NONE && io_file == RUN_NONE)
        return path;
    struct site site = builder->sites->all.items[path];
    site.kind = SITE_TRANSFER;
    site.partner = partner;
    site.io_file = io_file;
    return add_site(builder, site);
}

static void place_messages(struct builder *builder)
{
    const struct run *run = &builder->model->run;
    uint32_t *next = builder->sites->of_message = xcalloc(run->messages.count, sizeof *next);
    ARRAY_FOR(message, run->messages)
        *next++ = place_transfer(builder, message->path, message->partner, RUN_NONE);
}

static void place_io(struct builder *builder)
{
    const struct run *run = &builder->model->run;
    uint32_t *next = builder->sites->of_io = xcalloc(run->io.count, sizeof *next);
    ARRAY_FOR(io, run->io)
        *next++ = place_transfer(builder, io->path, RUN_NONE, io->io_file);
}

static void place_arguments(struct builder *builder)
{
    const struct run *run = &builder->model->run;
    builder->sites->of_arguments = xcalloc(run->arguments.count, sizeof(uint32_t));
    for (uint32_t row = 0; row < run->arguments.count; row++) {
        struct site site = builder->sites->all.items[run->arguments.items[row].path];
        site.kind = SITE_TRANSFER;
        site.arguments = row;
        builder->sites->of_arguments[row] = add_site(builder, site);
    }
}

static void place_toggles(struct builder *builder)
{
    const struct run *run = &builder->model->run;
    builder->sites->of_toggle = xcalloc(run->toggles.count, sizeof(uint32_t));
    struct intern labels = {0};
    for (uint32_t row = 0; row < run->toggles.count; row++) {
        const char *label = run->toggles.items[row].label;
        uint32_t number = (uint32_t)run->paths.count + intern_add(&labels, label, strlen(label));
        struct site site = blank_site(SITE_TOGGLE);
        site.toggle = row;
        if (number == builder->sites->all.count)
            add_site(builder, site);
        builder->sites->of_toggle[row] = number;
    }
    intern_free(&labels);
}

static void place_details(struct builder *builder, const struct query *query)
{
    bool times_need_samples = builder->parts_lines || builder->model->is_timed_by_samples;
    if (query_reads(query, FROM_SAMPLES) || (query_reads(query, FROM_TIME) && times_need_samples))
        place_samples(builder, query);
    if (query_parts_by(query, KEY_PARTNER))
        place_messages(builder);
    if (query_parts_by(query, KEY_FILE))
        place_io(builder);
    if (query_parts_by(query, KEY_ARGUMENT) || query_parts_by(query, KEY_RETURN))
        place_arguments(builder);
}

void sites_build(struct sites *sites, const struct model *model, const struct query *query)
{
    *sites = (struct sites){0};
    for (uint32_t path = 0; path < model->run.paths.count; path++) {
        struct site site = blank_site(SITE_PATH);
        site.path = path;
        site.parent = model->run.paths.items[path].parent;
        site.region = model->run.paths.items[path].region;
        ARRAY_PUSH(sites->all, site);
    }
    struct builder builder = {sites, model, {.slots = NULL}, query_parts_by(query, KEY_LINE)};
    if (query_parts_by(query, KEY_TOGGLE))
        place_toggles(&builder);
    else
        place_details(&builder, query);
    intern_free(&builder.finer);
}

void sites_free(struct sites *sites)
{
    ARRAY_FREE(sites->all);
    for (size_t i = 0; i < sites->sampled_count; i++)
        free(sites->sampled[i].slots);
    free(sites->sampled);
    free(sites->of_location);
    free(sites->of_arguments);
    free(sites->of_message);
    free(sites->of_io);
    free(sites->of_toggle);
    *sites = (struct sites){0};
}

/* A region's file keeps the spelling that the region has, so that its lines stay under it. */
const char *site_file(const struct run *run, const struct site *site)
{
    if (site->io_file != RUN_NONE)
        return run->io_files.items[site->io_file].name;
    const char *of_region = site->region != RUN_NONE ? run->regions.items[site->region].file : "";
    uint32_t source = site->location != RUN_NONE ? run->locations.items[site->location].source : RUN_NONE;
    if (source == RUN_NONE)
        return of_region;
    const char *of_line = run->sources.items[source].path;
    return strcmp(path_base(of_line), path_base(of_region)) == 0 ? of_region : of_line;
}

int32_t site_line(const struct run *run, const struct site *site)
{
    int32_t line = site->location != RUN_NONE ? run->locations.items[site->location].line : 0;
    if (site->kind == SITE_PATH || site->kind == SITE_TRANSFER)
        line = run->regions.items[site->region].line_start;
    return line > 0 ? line : 0;
}

uint32_t site_source(const struct run *run, const struct site *site)
{
    const struct run_location *place = site->location != RUN_NONE ? &run->locations.items[site->location] : NULL;
    return place != NULL && place->line > 0 ? place->source : RUN_NONE;
}

enum region_group site_group(const struct run *run, const struct site *site)
{
    return site->region != RUN_NONE ? kind_group(run->regions.items[site->region].kind) : GROUP_LIB;
}
