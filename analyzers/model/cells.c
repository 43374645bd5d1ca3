#include "analyzers/model/cells.h"

#include "analyzers/model/fold.h"
#include "rif/kind.h"

#include <string.h>

struct builder {
    struct cells *cells;
    const struct model *model;
    const struct query *query;
    uint32_t *node_of_path; /* in the cells' tree */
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

/* Paths are folded by what their regions are, and only then named, so that A::INIT calling B::INIT is no recursion. */
static void build_tree(struct builder *builder)
{
    const struct model *model = builder->model;
    struct folding folding;
    folding_build(&folding, model);
    uint32_t *named = xcalloc(intern_count(&folding.tree), sizeof *named);
    for (uint32_t i = 0; i < intern_count(&folding.tree); i++) {
        struct tree_node node = tree_node(&folding.tree, i);
        uint32_t name = add_name(builder->cells, region_name(builder, model->labels.first_region[node.value]));
        named[i] = tree_child(&builder->cells->tree, node.parent == RUN_NONE ? RUN_NONE : named[node.parent], name);
    }
    builder->node_of_path = xcalloc(model->run.paths.count, sizeof(uint32_t));
    for (size_t path = 0; path < model->run.paths.count; path++)
        builder->node_of_path[path] = named[folding.of_path[path]];
    free(named);
    folding_free(&folding);
}

static void fill_level(const struct builder *builder, uint32_t level, uint32_t *values)
{
    const struct intern *tree = &builder->cells->tree;
    uint32_t *depths = xcalloc(intern_count(tree), sizeof *depths);
    uint32_t *names = xcalloc(intern_count(tree), sizeof *names);
    uint32_t none = add_name(builder->cells, "");
    for (uint32_t i = 0; i < intern_count(tree); i++) {
        struct tree_node node = tree_node(tree, i);
        depths[i] = node.parent == RUN_NONE ? 1 : depths[node.parent] + 1;
        if (depths[i] > level)
            names[i] = names[node.parent];
        else
            names[i] = depths[i] == level ? node.value : none;
    }
    for (size_t path = 0; path < builder->model->run.paths.count; path++)
        values[path] = names[builder->node_of_path[path]];
    free(names);
    free(depths);
}

static const char *name_of_path(const struct builder *builder, enum key_kind kind, const struct run_path *path)
{
    const struct run *run = &builder->model->run;
    const struct run_region *region = &run->regions.items[path->region];
    switch (kind) {
    case KEY_GROUP:
        return group_name(kind_group(region->kind));
    case KEY_FUNCTION:
        return region_name(builder, path->region);
    case KEY_MODULE:
        return region->module;
    case KEY_FILE:
        return region->file;
    case KEY_KIND:
        return kind_name(region->kind);
    case KEY_CALLER:
        return path->parent == RUN_NONE ? "" : region_name(builder, run->paths.items[path->parent].region);
    default:
        return "";
    }
}

/* Give each path its value of KEY. */
static void fill_key(struct builder *builder, const struct key *key, uint32_t *values)
{
    const struct run *run = &builder->model->run;
    if ((key->kind == KEY_CALLTREE || key->kind == KEY_LEVEL) && builder->node_of_path == NULL)
        build_tree(builder);
    if (key->kind == KEY_CALLTREE) {
        memcpy(values, builder->node_of_path, run->paths.count * sizeof *values);
    } else if (key->kind == KEY_LEVEL) {
        fill_level(builder, key->level, values);
    } else {
        for (size_t path = 0; path < run->paths.count; path++)
            values[path] = add_name(builder->cells, name_of_path(builder, key->kind, &run->paths.items[path]));
    }
}

static void number_cells(struct builder *builder)
{
    const struct query *query = builder->query;
    size_t paths = builder->model->run.paths.count;
    uint32_t *by_key = xcalloc(query->key_count * paths, sizeof *by_key);
    for (size_t key = 0; key < query->key_count; key++)
        fill_key(builder, &query->keys[key], by_key + key * paths);
    for (size_t path = 0; path < paths; path++) {
        uint32_t values[QUERY_LIMIT] = {0};
        for (size_t key = 0; key < query->key_count; key++)
            values[key] = by_key[key * paths + path];
        builder->cells->of_path[path] = intern_add(&builder->cells->values, values, query->key_count * sizeof *values);
    }
    free(by_key);
}

static void mark_outermost(struct cells *cells, const struct run *run)
{
    size_t count = run->paths.count;
    uint32_t *parents = xcalloc(count, sizeof *parents);
    for (size_t path = 0; path < count; path++)
        parents[path] = run->paths.items[path].parent;
    uint32_t *order = forest_preorder(parents, NULL, count);
    uint32_t *open = xcalloc(intern_count(&cells->values), sizeof *open); /* how often each cell is on the way down */
    uint32_t current = RUN_NONE;
    for (size_t i = 0; i < count; i++) {
        for (; current != parents[order[i]]; current = parents[current])
            open[cells->of_path[current]]--;
        current = order[i];
        cells->is_outermost[current] = open[cells->of_path[current]]++ == 0;
    }
    free(open);
    free(order);
    free(parents);
}

void cells_build(struct cells *cells, const struct model *model, const struct query *query)
{
    size_t paths = model->run.paths.count;
    *cells = (struct cells){.of_path = xcalloc(paths, sizeof(uint32_t)), .is_outermost = xcalloc(paths, sizeof(bool))};
    struct builder builder = {cells, model, query, NULL};
    number_cells(&builder);
    mark_outermost(cells, &model->run);
    free(builder.node_of_path);
}

void cells_free(struct cells *cells)
{
    intern_free(&cells->names);
    intern_free(&cells->tree);
    intern_free(&cells->values);
    free(cells->of_path);
    free(cells->is_outermost);
    *cells = (struct cells){0};
}
