#include "analyzers/repository/figures.h"

#include "analyzers/model/counters.h"
#include "analyzers/model/recorded.h"
#include "rif/base/progress.h"

#include <math.h>
#include <string.h>

enum {
    LONGEST_PLACE = 4 /* run, pe, thread and path */
};

struct storing {
    struct database *database;
    const struct model *model;
    struct value run;
    bool has_bytes, has_io;
    ARRAY(enum datum_kind) counters; /* by their ids: the run's own, then the rates that follow from them */
    struct intern labels;            /* numbered as the regions are stored */
    struct intern nodes;             /* of the call tree, numbered as the paths are stored */
};

static void start_pivot(struct pivot *pivot, const struct model *model, enum key_kind key)
{
    const struct query query = {.keys = {{.kind = key}},
                                .key_count = 1,
                                .data = {{.kind = DATUM_CALLS},
                                         {.kind = DATUM_INCL_TIME},
                                         {.kind = DATUM_BYTES},
                                         {.kind = DATUM_IO},
                                         {.kind = DATUM_COUNTER}},
                                .datum_count = 4 + (model->run.counters.count > 0), /* one counter brings them all */
                                .qualified = true,
                                .sort = DATUM_INCL_TIME};
    pivot_build(pivot, model, &query, model->everything);
}

static struct value count_of(const struct pivot *pivot, const struct figures *figures, enum datum_kind datum)
{
    return isnan(pivot_datum(pivot, figures, datum)) ? SQL_NULL : SQL_INTEGER(figures_count(figures, datum));
}

/* The six columns that regions, paths and the profile have alike. */
#define FIGURES(storing, pivot, figures)                                                                               \
    count_of(pivot, figures, DATUM_CALLS), SQL_REAL((figures)->time), SQL_REAL((figures)->incl_time),                  \
        SQL_INTEGER((figures)->time_is_estimated + 2 * (figures)->incl_time_is_estimated),                             \
        (storing)->has_bytes ? count_of(pivot, figures, DATUM_BYTES) : SQL_NULL,                                       \
        (storing)->has_io ? count_of(pivot, figures, DATUM_IO) : SQL_NULL

static uint32_t region_id(struct storing *storing, const char *label)
{
    return intern_add(&storing->labels, label, strlen(label));
}

static uint32_t path_id(struct storing *storing, const struct pivot *tree, const struct pivot_row *row)
{
    uint32_t node = pivot_value(tree, row, 0);
    return intern_add(&storing->nodes, &node, sizeof node);
}

/* A routine that only the samples saw is named as its region would be, so that a history finds it in both. */
static struct run_region region_at(const struct run *run, const struct site *site, const char *label)
{
    if (site->region != RUN_NONE)
        return run->regions.items[site->region];
    struct run_region region = {.name = label, .module = "", .host = "", .file = site_file(run, site)};
    const struct run_location *place = site->location != RUN_NONE ? &run->locations.items[site->location] : NULL;
    if (place != NULL && *place->function != '\0') {
        region.name = place->function;
        region.module = place->module;
    }
    return region;
}

static void store_counters(struct storing *storing)
{
    const struct model *model = storing->model;
    database_start_rows(storing->database, "pat_counter", 5);
    ARRAY_FOR(counter, model->run.counters) {
        size_t id = storing->counters.count;
        database_add_row(storing->database, VALUES(storing->run, SQL_INTEGER(id), SQL_TEXT(counter->name),
                                                   SQL_TEXT(counter->unit), SQL_INTEGER(false)));
        ARRAY_PUSH(storing->counters, (enum datum_kind)(DATUM_COUNTER + id));
    }
    for (enum datum_kind rate = DATUM_FLOPS; rate < DATUM_ALL_COUNTERS; rate++) {
        if (!model_has_rate(model, rate))
            continue;
        database_add_row(storing->database,
                         VALUES(storing->run, SQL_INTEGER(storing->counters.count), SQL_TEXT(datum_traits(rate)->name),
                                SQL_TEXT(""), SQL_INTEGER(true)));
        ARRAY_PUSH(storing->counters, rate);
    }
    database_end_rows(storing->database);
}

/* Add a row that starts with PLACE for each of the first COUNT counters, if it is known for ROW. */
static void add_counts(struct storing *storing, const struct pivot *pivot, const struct pivot_row *row,
                       struct values place, size_t count)
{
    struct value values[LONGEST_PLACE + 3];
    memcpy(values, place.items, place.count * sizeof *values);
    for (size_t id = 0; id < count; id++) {
        enum datum_kind datum = storing->counters.items[id];
        double value = pivot_datum(pivot, &row->figures, datum);
        if (!isfinite(value))
            continue;
        bool is_estimated = count_is_estimate(storing->model, &row->figures, datum) ||
                            (datum == DATUM_MFLOPS && row->figures.time_is_estimated);
        values[place.count] = SQL_INTEGER(id);
        values[place.count + 1] = SQL_REAL(value);
        values[place.count + 2] = SQL_INTEGER(is_estimated);
        database_add_row(storing->database, (struct values){values, place.count + 3});
    }
}

static void store_regions(struct storing *storing)
{
    const struct run *run = &storing->model->run;
    struct pivot pivot;
    start_pivot(&pivot, storing->model, KEY_FUNCTION);
    database_start_rows(storing->database, "pat_region", 16);
    ARRAY_FOR(row, pivot.rows) {
        const char *label = pivot_name(&pivot, row, 0);
        const struct site *site = pivot_site(&pivot, row);
        struct run_region region = region_at(run, site, label);
        database_add_row(storing->database,
                         VALUES(storing->run, SQL_INTEGER(region_id(storing, label)), SQL_TEXT(label),
                                SQL_TEXT(region.name), SQL_TEXT(region.module), SQL_TEXT(region.host),
                                SQL_TEXT(region.file), SQL_INTEGER(region.line_start), SQL_INTEGER(region.line_stop),
                                SQL_INTEGER(region.kind), FIGURES(storing, &pivot, &row->figures)));
    }
    database_end_rows(storing->database);
    database_start_rows(storing->database, "pat_region_count", 5);
    ARRAY_FOR(row, pivot.rows)
        add_counts(storing, &pivot, row,
                   VALUES(storing->run, SQL_INTEGER(region_id(storing, pivot_name(&pivot, row, 0)))),
                   storing->counters.count);
    database_end_rows(storing->database);
    pivot_free(&pivot);
}

static void store_paths(struct storing *storing, const struct pivot *tree)
{
    ARRAY(uint32_t) above = {0};
    ARRAY_RESERVE(above, 1);
    database_start_rows(storing->database, "pat_path", 11);
    ARRAY_FOR(row, tree->rows) {
        above.count = pivot_depth(tree, row, 0);
        uint32_t id = path_id(storing, tree, row), region = region_id(storing, pivot_name(tree, row, 0));
        database_add_row(storing->database,
                         VALUES(storing->run, SQL_INTEGER(id), above.count ? SQL_INTEGER(ARRAY_LAST(above)) : SQL_NULL,
                                SQL_INTEGER(above.count), SQL_INTEGER(region), FIGURES(storing, tree, &row->figures)));
        ARRAY_PUSH(above, id);
    }
    database_end_rows(storing->database);
    ARRAY_FREE(above);
    database_start_rows(storing->database, "pat_path_count", 5);
    ARRAY_FOR(row, tree->rows)
        add_counts(storing, tree, row, VALUES(storing->run, SQL_INTEGER(path_id(storing, tree, row))),
                   storing->counters.count);
    database_end_rows(storing->database);
}

#define THREAD_PLACE(storing, tree, row)                                                                               \
    (storing)->run, SQL_INTEGER((tree)->scope.threads->pe), SQL_INTEGER((tree)->scope.threads->number),                \
        SQL_INTEGER(path_id(storing, tree, row))

static void add_profile(struct storing *storing, const struct pivot *tree, const struct pivot_row *row)
{
    database_add_row(storing->database,
                     VALUES(THREAD_PLACE(storing, tree, row), FIGURES(storing, tree, &row->figures)));
}

/* Without the rates, so that all rows of this table add up. */
static void add_profile_counts(struct storing *storing, const struct pivot *tree, const struct pivot_row *row)
{
    add_counts(storing, tree, row, VALUES(THREAD_PLACE(storing, tree, row)), storing->model->run.counters.count);
}

/* One thread at a time, since a large job's rows would not all fit in memory. */
static void store_by_thread(struct storing *storing, struct pivot *tree, const char *table, size_t width,
                            void (*add)(struct storing *storing, const struct pivot *tree, const struct pivot_row *row))
{
    const struct scope all = storing->model->everything;
    database_start_rows(storing->database, table, width);
    for (size_t i = 0; i < all.thread_count && database_is_sound(storing->database); i++) {
        progress_show(i, all.thread_count, "threads");
        pivot_sum(tree, (struct scope){&all.threads[i], 1}, NULL);
        ARRAY_FOR(row, tree->rows)
            add(storing, tree, row);
    }
    progress_clear();
    database_end_rows(storing->database);
}

void store_figures(struct database *database, const struct model *model, int64_t run)
{
    struct storing storing = {.database = database,
                              .model = model,
                              .run = SQL_INTEGER(run),
                              .has_bytes = model_has_bytes(model, FROM_MESSAGES),
                              .has_io = model_has_bytes(model, FROM_IO)};
    store_counters(&storing);
    store_regions(&storing);
    struct pivot tree;
    start_pivot(&tree, model, KEY_CALLTREE);
    store_paths(&storing, &tree);
    store_by_thread(&storing, &tree, "pat_profile", 10, add_profile);
    if (model->run.counts.count > 0)
        store_by_thread(&storing, &tree, "pat_profile_count", 7, add_profile_counts);
    ARRAY_FREE(storing.counters);
    pivot_free(&tree);
    intern_free(&storing.labels);
    intern_free(&storing.nodes);
}
