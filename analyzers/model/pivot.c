#include "analyzers/model/pivot.h"

#include "analyzers/model/order.h"
#include "analyzers/model/sort.h"

#include <string.h>

/* Sums for the threads that agree in the keys pe and thread. Its work is linear in their rows, however many other paths
 * the run has. */
struct slice {
    struct figures *of_path, *of_cell;
    bool *path_is_listed, *cell_is_listed;
    const struct model_thread **last_visitor; /* of each path */
    ARRAY(uint32_t) paths;                    /* with all that stand above them; a parent precedes its children */
    ARRAY(uint32_t) cells;
};

void figures_add(struct figures *sum, const struct figures *part)
{
    sum->calls += part->calls;
    sum->time += part->time;
    sum->incl_time += part->incl_time;
    sum->time_is_estimated |= part->time_is_estimated;
    sum->incl_time_is_estimated |= part->incl_time_is_estimated;
    sum->has_workers |= part->has_workers;
    sum->is_measured |= part->is_measured;
}

static void list_path(struct slice *slice, const struct run *run, uint32_t path)
{
    size_t first = slice->paths.count;
    for (; path != RUN_NONE && !slice->path_is_listed[path]; path = run->paths.items[path].parent) {
        slice->path_is_listed[path] = true;
        ARRAY_PUSH(slice->paths, path);
    }
    for (size_t last = slice->paths.count; first + 1 < last; first++, last--) {
        uint32_t inner = slice->paths.items[first];
        slice->paths.items[first] = slice->paths.items[last - 1];
        slice->paths.items[last - 1] = inner;
    }
}

static void add_thread(struct slice *slice, const struct run *run, const struct model_thread *thread)
{
    for (size_t row = thread->first_profile; row < thread->end_profile; row++) {
        const struct run_profile *entry = &run->profile.items[row];
        if (!slice->path_is_listed[entry->path])
            list_path(slice, run, entry->path);
        uint32_t parent = run->paths.items[entry->path].parent;
        if (parent != RUN_NONE && slice->last_visitor[parent] != thread)
            slice->of_path[parent].has_workers = true;
        slice->last_visitor[entry->path] = thread;
        struct figures figures = {
            .calls = entry->calls,
            .time = entry->time,
            .incl_time = entry->time,
            .time_is_estimated = (entry->flags & (PROFILE_ESTIMATED | PROFILE_OWN_ESTIMATED)) != 0,
            .incl_time_is_estimated = (entry->flags & PROFILE_ESTIMATED) != 0,
            .is_measured = true,
        };
        figures_add(&slice->of_path[entry->path], &figures);
    }
}

/* Children first, so that each path has its whole inclusive time when its turn comes. */
static void move_paths_to_cells(struct slice *slice, struct pivot *pivot)
{
    for (; slice->paths.count > 0; slice->paths.count--) {
        uint32_t path = ARRAY_LAST(slice->paths);
        struct figures figures = slice->of_path[path];
        slice->of_path[path] = (struct figures){0};
        slice->path_is_listed[path] = false;

        uint32_t parent = pivot->model->run.paths.items[path].parent;
        struct figures *above = parent == RUN_NONE ? &pivot->total : &slice->of_path[parent];
        above->incl_time += figures.incl_time;
        above->has_workers |= figures.has_workers;
        if (parent == RUN_NONE || !above->is_measured)
            above->incl_time_is_estimated |= figures.incl_time_is_estimated;
        pivot->total.calls += figures.calls;

        if (!pivot->cells.is_outermost[path]) {
            figures.incl_time = 0;
            figures.incl_time_is_estimated = false;
        }
        uint32_t cell = pivot->cells.of_path[path];
        figures_add(&slice->of_cell[cell], &figures);
        if (!slice->cell_is_listed[cell])
            ARRAY_PUSH(slice->cells, cell);
        slice->cell_is_listed[cell] = true;
    }
}

static void move_cells_to_rows(struct slice *slice, struct pivot *pivot, const struct model_thread *place,
                               const char *first_name)
{
    ARRAY_FOR(cell, slice->cells) {
        struct pivot_row row = {*cell, place->pe, place->number, slice->of_cell[*cell]};
        if (first_name == NULL || strcmp(pivot_name(pivot, &row, 0), first_name) == 0)
            ARRAY_PUSH(pivot->rows, row);
        slice->of_cell[*cell] = (struct figures){0};
        slice->cell_is_listed[*cell] = false;
    }
    slice->cells.count = 0;
}

static int compare_places(const struct model_thread *one, const struct model_thread *other)
{
    return one->pe != other->pe ? ORDER(one->pe, other->pe) : ORDER(one->number, other->number);
}

/* The row decides last, so that sums are made in one order on every machine. */
static int compare_threads(const void *left, const void *right)
{
    const struct model_thread *one = left;
    const struct model_thread *other = right;
    int order = compare_places(one, other);
    return order != 0 ? order : ORDER(one->row, other->row);
}

/* A copy of the scope's threads, sorted into slices, with 0 for a pe or number that is no key. */
static struct model_thread *place_threads(const struct query *query, struct scope scope)
{
    struct model_thread *threads = xcalloc(scope.thread_count, sizeof *threads);
    for (size_t i = 0; i < scope.thread_count; i++) {
        threads[i] = scope.threads[i];
        threads[i].pe = query_has_key(query, KEY_PE) ? threads[i].pe : 0;
        threads[i].number = query_has_key(query, KEY_THREAD) ? threads[i].number : 0;
    }
    qsort(threads, scope.thread_count, sizeof *threads, compare_threads);
    return threads;
}

void pivot_sum(struct pivot *pivot, struct scope scope, const char *first_name)
{
    const struct run *run = &pivot->model->run;
    size_t cell_count = intern_count(&pivot->cells.values);
    struct slice slice = {.of_path = xcalloc(run->paths.count, sizeof(struct figures)),
                          .of_cell = xcalloc(cell_count, sizeof(struct figures)),
                          .path_is_listed = xcalloc(run->paths.count, sizeof(bool)),
                          .last_visitor = xcalloc(run->paths.count, sizeof(void *)),
                          .cell_is_listed = xcalloc(cell_count, sizeof(bool))};
    pivot->rows.count = 0;
    pivot->total = (struct figures){.is_measured = true};
    struct model_thread *threads = place_threads(&pivot->query, scope);
    for (size_t i = 0; i < scope.thread_count; i++) {
        add_thread(&slice, run, &threads[i]);
        if (i + 1 < scope.thread_count && compare_places(&threads[i], &threads[i + 1]) == 0)
            continue;
        move_paths_to_cells(&slice, pivot);
        move_cells_to_rows(&slice, pivot, &threads[i], first_name);
    }
    pivot->total.time = pivot->total.incl_time;
    pivot->total.time_is_estimated = pivot->total.incl_time_is_estimated;
    free(threads);
    free(slice.of_path);
    free(slice.of_cell);
    free(slice.path_is_listed);
    free(slice.last_visitor);
    free(slice.cell_is_listed);
    ARRAY_FREE(slice.paths);
    ARRAY_FREE(slice.cells);
    sort_rows(pivot);
}

void pivot_start(struct pivot *pivot, const struct model *model, const struct query *query)
{
    *pivot = (struct pivot){.model = model, .query = *query};
    cells_build(&pivot->cells, model, query);
}

void pivot_free(struct pivot *pivot)
{
    cells_free(&pivot->cells);
    ARRAY_FREE(pivot->rows);
}

uint32_t pivot_value(const struct pivot *pivot, const struct pivot_row *row, size_t key)
{
    if (pivot->query.keys[key].kind == KEY_PE)
        return row->pe;
    return pivot->query.keys[key].kind == KEY_THREAD ? row->thread : cells_value(&pivot->cells, row->cell, key);
}

const char *pivot_name(const struct pivot *pivot, const struct pivot_row *row, size_t key)
{
    uint32_t value = pivot_value(pivot, row, key);
    bool is_path = pivot->query.keys[key].kind == KEY_CALLTREE;
    return intern_key(&pivot->cells.names, is_path ? tree_node(&pivot->cells.tree, value).value : value);
}

size_t pivot_depth(const struct pivot *pivot, const struct pivot_row *row, size_t key)
{
    const struct intern *tree = &pivot->cells.tree;
    size_t depth = 0;
    for (uint32_t node = pivot_value(pivot, row, key); (node = tree_node(tree, node).parent) != RUN_NONE;)
        depth++;
    return depth;
}

void pivot_spell(const struct pivot *pivot, const struct pivot_row *row, size_t key, struct text *text)
{
    if (key_is_number(&pivot->query.keys[key]))
        text_printf(text, "%u", pivot_value(pivot, row, key));
    else if (pivot->query.keys[key].kind == KEY_CALLTREE)
        tree_spell(&pivot->cells.tree, &pivot->cells.names, pivot_value(pivot, row, key), text);
    else
        text_add_string(text, pivot_name(pivot, row, key));
}

double pivot_datum(const struct pivot *pivot, const struct figures *figures, enum datum_kind datum)
{
    switch (datum) {
    case DATUM_CALLS:
        return (double)figures->calls;
    case DATUM_INCL_TIME:
        return figures->incl_time;
    case DATUM_TIME_PERCENT:
        return pivot->total.time > 0 ? 100 * figures->time / pivot->total.time : 0;
    default:
        return figures->time;
    }
}

bool pivot_has_data(const struct pivot *pivot, const struct pivot_row *row)
{
    return row->figures.is_measured || query_has_datum(&pivot->query, DATUM_INCL_TIME);
}
