#include "analyzers/model/cells.h"

#include "analyzers/model/fold.h"
#include "rif/base/path.h"
#include "rif/base/text.h"
#include "rif/kind.h"

#include <string.h>

struct builder {
    struct cells *cells;
    const struct model *model;
    const struct query *query;
    const struct site *sites;
    size_t count;
    uint32_t *node_of_site; /* in the cells' tree */
    struct text scratch;
};

static uint32_t add_name(struct cells *cells, const char *name)
{
    return intern_add(&cells->names, name, strlen(name));
}

static const char *region_name(const struct builder *builder, uint32_t region)
{
    const struct model *model = builder->model;
    return builder->query->qualified ? label_of(&model->labels, region) : model->run.regions.items[region].name;
}

/* The name may lie in the builder's scratch text. */
static const char *function_name(struct builder *builder, const struct site *site)
{
    if (site->region != RUN_NONE)
        return region_name(builder, site->region);
    if (site->location == RUN_NONE)
        return "";
    const struct run_location *place = &builder->model->run.locations.items[site->location];
    text_truncate(&builder->scratch, 0);
    if (*place->function == '\0')
        text_printf(&builder->scratch, "[%s]", *place->object != '\0' ? path_base(place->object) : "unknown");
    else if (builder->query->qualified && *place->module != '\0')
        text_printf(&builder->scratch, "%s::%s", place->module, place->function);
    else
        return place->function;
    return text_string(&builder->scratch);
}

static uint32_t caller_of(const struct builder *builder, const struct site *site)
{
    return site->kind == SITE_LINE ? builder->sites[site->path].parent : site->parent;
}

/* For each site, its node of FOLDING; RUN_NONE without a region. The caller frees the list. */
static uint32_t *fold_sites(const struct builder *builder, struct folding *folding)
{
    uint32_t *nodes = xcalloc(builder->count, sizeof *nodes);
    for (size_t i = 0; i < builder->count; i++) {
        const struct site *site = &builder->sites[i];
        nodes[i] = site->path != RUN_NONE && site->region != RUN_NONE ? folding->of_path[site->path] : RUN_NONE;
        if (site->kind == SITE_SAMPLED && site->region != RUN_NONE)
            nodes[i] = folding_descend(folding, nodes[i], builder->model->labels.of_region[site->region]);
    }
    return nodes;
}

/* Paths are folded by what their regions are, and only then named, so that A::INIT calling B::INIT is no recursion. */
static void build_tree(struct builder *builder)
{
    struct cells *cells = builder->cells;
    struct folding folding;
    folding_build(&folding, builder->model);
    uint32_t *nodes = builder->node_of_site = fold_sites(builder, &folding);
    uint32_t *named = xcalloc(intern_count(&folding.tree), sizeof *named);
    for (uint32_t i = 0; i < intern_count(&folding.tree); i++) {
        struct tree_node node = tree_node(&folding.tree, i);
        uint32_t name = add_name(cells, region_name(builder, builder->model->labels.first_region[node.value]));
        named[i] = tree_child(&cells->tree, node.parent == RUN_NONE ? RUN_NONE : named[node.parent], name);
    }
    for (size_t i = 0; i < builder->count; i++) {
        const struct site *site = &builder->sites[i];
        if (nodes[i] != RUN_NONE)
            nodes[i] = named[nodes[i]];
        else
            nodes[i] = tree_child(&cells->tree, site->parent == RUN_NONE ? RUN_NONE : nodes[site->parent],
                                  add_name(cells, function_name(builder, site)));
    }
    free(named);
    folding_free(&folding);
    cells->depths = tree_depths(&cells->tree);
}

static void fill_level(const struct builder *builder, uint32_t level, uint32_t *values)
{
    const struct intern *tree = &builder->cells->tree;
    uint32_t *names = xcalloc(intern_count(tree), sizeof *names);
    uint32_t none = add_name(builder->cells, "");
    for (uint32_t i = 0; i < intern_count(tree); i++) {
        struct tree_node node = tree_node(tree, i);
        uint32_t own_level = builder->cells->depths[i] + 1;
        if (own_level > level)
            names[i] = names[node.parent];
        else
            names[i] = own_level == level ? node.value : none;
    }
    for (size_t site = 0; site < builder->count; site++)
        values[site] = names[builder->node_of_site[site]];
    free(names);
}

static const char *callers_name(struct builder *builder, const struct site *site)
{
    const struct cells *cells = builder->cells;
    uint32_t caller = caller_of(builder, site);
    text_truncate(&builder->scratch, 0);
    for (uint32_t node = caller == RUN_NONE ? RUN_NONE : builder->node_of_site[caller]; node != RUN_NONE;) {
        text_add_string(&builder->scratch, intern_key(&cells->names, tree_node(&cells->tree, node).value));
        node = tree_node(&cells->tree, node).parent;
        if (node != RUN_NONE)
            text_add_string(&builder->scratch, builder->query->qualified ? " < " : "/");
    }
    return text_string(&builder->scratch);
}

static const char *line_name(struct builder *builder, const struct site *site)
{
    const struct run *run = &builder->model->run;
    int32_t line = site_line(run, site);
    text_truncate(&builder->scratch, 0);
    if (!builder->query->qualified)
        text_printf(&builder->scratch, "%d", line);
    else if (line > 0)
        text_printf(&builder->scratch, "%s:%d", path_base(site_file(run, site)), line);
    return text_string(&builder->scratch);
}

static const char *name_of_site(struct builder *builder, enum key_kind kind, const struct site *site)
{
    const struct run *run = &builder->model->run;
    if (site->kind == SITE_TOGGLE && kind != KEY_LINE)
        return kind == KEY_TOGGLE ? run->toggles.items[site->toggle].label : "";
    const struct run_region *region = site->region != RUN_NONE ? &run->regions.items[site->region] : NULL;
    switch (kind) {
    case KEY_GROUP:
        return group_name(site_group(run, site));
    case KEY_FUNCTION:
        return function_name(builder, site);
    case KEY_MODULE:
        return region ? region->module : run->locations.items[site->location].module;
    case KEY_FILE:
        return site_file(run, site);
    case KEY_LINE:
        return line_name(builder, site);
    case KEY_KIND:
        return region ? kind_name(region->kind) : "sampled";
    case KEY_CALLER:
        return caller_of(builder, site) == RUN_NONE ? ""
                                                    : function_name(builder, &builder->sites[caller_of(builder, site)]);
    case KEY_CALLERS:
        return callers_name(builder, site);
    default:
        return "";
    }
}

static const char *argument_value(const struct run *run, const struct key *key, const struct site *site)
{
    if (site->arguments == RUN_NONE)
        return "";
    const struct run_argument *row = &run->arguments.items[site->arguments];
    const char *const values[] = {row->argument1, row->argument2, row->argument3,
                                  row->argument4, row->argument5, row->argument6};
    if (key->kind == KEY_RETURN)
        return row->result;
    return key->level - 1 < COUNT_OF(values) ? values[key->level - 1] : "";
}

/* Give each site its value of KEY. */
static void fill_key(struct builder *builder, const struct key *key, uint32_t *values)
{
    bool needs_tree = key->kind == KEY_CALLTREE || key->kind == KEY_LEVEL || key->kind == KEY_CALLERS;
    if (needs_tree && builder->node_of_site == NULL)
        build_tree(builder);
    if (key->kind == KEY_LEVEL) {
        fill_level(builder, key->level, values);
        return;
    }
    for (size_t i = 0; i < builder->count; i++) {
        if (key->kind == KEY_CALLTREE)
            values[i] = builder->node_of_site[i];
        else if (key->kind == KEY_SOURCE)
            values[i] = site_source(&builder->model->run, &builder->sites[i]);
        else if (key->kind == KEY_PARTNER)
            values[i] = builder->sites[i].partner;
        else if (key->kind == KEY_ARGUMENT || key->kind == KEY_RETURN)
            values[i] = add_name(builder->cells, argument_value(&builder->model->run, key, &builder->sites[i]));
        else
            values[i] = add_name(builder->cells, name_of_site(builder, key->kind, &builder->sites[i]));
    }
}

static void number_cells(struct builder *builder)
{
    const struct query *query = builder->query;
    struct cells *cells = builder->cells;
    size_t count = builder->count;
    uint32_t *by_key = xcalloc(query->key_count * count, sizeof *by_key);
    for (size_t key = 0; key < query->key_count; key++)
        fill_key(builder, &query->keys[key], by_key + key * count);
    for (uint32_t site = 0; site < count; site++) {
        uint32_t values[QUERY_LIMIT] = {0};
        for (size_t key = 0; key < query->key_count; key++)
            values[key] = by_key[key * count + site];
        uint32_t known = intern_count(&cells->values);
        uint32_t cell = cells->of_site[site] = intern_add(&cells->values, values, query->key_count * sizeof *values);
        bool tells_line = builder->sites[site].kind == SITE_LINE && query_has_key(query, KEY_LINE);
        if (cell == known || tells_line)
            cells->example[cell] = site;
    }
    free(by_key);
}

static void mark_outermost(struct cells *cells)
{
    size_t count = cells->sites.all.count;
    uint32_t *parents = xcalloc(count, sizeof *parents);
    for (size_t site = 0; site < count; site++)
        parents[site] = cells->sites.all.items[site].parent;
    uint32_t *order = forest_preorder(parents, NULL, count);
    uint32_t *open = xcalloc(intern_count(&cells->values), sizeof *open); /* how often each cell is on the way down */
    uint32_t current = RUN_NONE;
    for (size_t i = 0; i < count; i++) {
        for (; current != parents[order[i]]; current = parents[current])
            open[cells->of_site[current]]--;
        current = order[i];
        cells->is_outermost[current] = open[cells->of_site[current]]++ == 0;
    }
    free(open);
    free(order);
    free(parents);
}

void cells_build(struct cells *cells, const struct model *model, const struct query *query)
{
    *cells = (struct cells){0};
    sites_build(&cells->sites, model, query);
    size_t count = cells->sites.all.count;
    cells->of_site = xcalloc(count, sizeof *cells->of_site);
    cells->is_outermost = xcalloc(count, sizeof *cells->is_outermost);
    cells->example = xcalloc(count, sizeof *cells->example);
    struct builder builder = {cells, model, query, cells->sites.all.items, count, NULL, {0}};
    number_cells(&builder);
    mark_outermost(cells);
    free(builder.node_of_site);
    text_free(&builder.scratch);
}

void cells_free(struct cells *cells)
{
    sites_free(&cells->sites);
    intern_free(&cells->names);
    intern_free(&cells->tree);
    intern_free(&cells->values);
    free(cells->depths);
    free(cells->of_site);
    free(cells->is_outermost);
    free(cells->example);
    *cells = (struct cells){0};
}
