#include "libpat-c/store/check.h"

#include "libpat-c/store/schema.h"

#include <string.h>

/* Far above any real figure, and low enough that no sum or square of figures overflows. */
#define LARGEST_FIGURE 1e30

enum {
    STRETCH_ROWS = 2048 /* that stay in the cache while each of their columns is checked */
};

static bool figure_is_sound(double figure)
{
    return figure >= 0 && figure <= LARGEST_FIGURE;
}

static bool value_is_sound(const struct schema_column *column, const char *cell, size_t referable_rows)
{
    if (column->type == COLUMN_F64) {
        double figure;
        memcpy(&figure, cell, sizeof figure);
        return figure_is_sound(figure);
    }
    uint32_t row;
    memcpy(&row, cell, sizeof row);
    return row < referable_rows || (row == RUN_NONE && column->may_be_none);
}

static char *fault_in_stretch(const struct run *run, const struct schema_table *table, size_t first)
{
    struct schema_rows rows = schema_rows(run, table);
    size_t end = rows.count - first < STRETCH_ROWS ? rows.count : first + STRETCH_ROWS;
    for (const struct schema_column *column = table->columns; column < table->columns + table->column_count; column++) {
        if (column->type != COLUMN_F64 && column->refers_to == NULL)
            continue;
        size_t referable_rows = column->refers_to ? schema_rows(run, column->refers_to).count : 0;
        for (size_t row = first; row < end; row++) {
            if (!value_is_sound(column, schema_cell(rows, table, column, row), referable_rows))
                return xasprintf("row %zu of /%s/%s is out of range", row, table->name, column->name);
        }
    }
    return NULL;
}

static char *fault_in_values(const struct run *run, const struct schema_table *table)
{
    char *fault = NULL;
    for (size_t first = 0; first < schema_rows(run, table).count && fault == NULL; first += STRETCH_ROWS)
        fault = fault_in_stretch(run, table, first);
    return fault;
}

static uint64_t pair(uint32_t first, uint32_t second)
{
    return (uint64_t)first << 32 | second;
}

static char *fault_in_threads(const struct run *run)
{
    for (size_t row = 1; row < run->threads.count; row++) {
        const struct run_thread *thread = &run->threads.items[row];
        if (pair(thread[-1].process, thread[-1].number) >= pair(thread->process, thread->number))
            return xasprintf("row %zu of /threads is out of order", row);
    }
    return NULL;
}

static char *fault_in_paths(const struct run *run)
{
    struct intern seen = {0};
    char *fault = NULL;
    for (size_t row = 0; row < run->paths.count && fault == NULL; row++) {
        const struct run_path *path = &run->paths.items[row];
        if (path->parent != RUN_NONE && path->parent >= row)
            fault = xasprintf("row %zu of /paths does not follow its parent", row);
        else if (intern_add(&seen, path, sizeof *path) != row)
            fault = xasprintf("row %zu of /paths repeats an earlier one", row);
    }
    intern_free(&seen);
    return fault;
}

static char *fault_in_profile(const struct run *run)
{
    uint64_t calls = 0;
    for (size_t row = 0; row < run->profile.count; row++) {
        const struct run_profile *entry = &run->profile.items[row];
        if (row > 0 && pair(entry[-1].thread, entry[-1].path) >= pair(entry->thread, entry->path))
            return xasprintf("row %zu of /profile is out of order", row);
        if (__builtin_add_overflow(calls, entry->calls, &calls))
            return xasprintf("row %zu of /profile/calls is out of range", row);
    }
    return NULL;
}

char *run_find_fault(const struct run *run)
{
    if (run->processes.count == 0)
        return xstrdup("it holds no process");
    if (!figure_is_sound(run->collection))
        return xstrdup("its attribute collection is out of range");
    char *fault = NULL;
    for (size_t i = 0; i < TABLE_COUNT && fault == NULL; i++)
        fault = fault_in_values(run, &schema_tables[i]);
    char *(*const rules[])(const struct run *) = {fault_in_threads, fault_in_paths, fault_in_profile,
                                                  run_find_transfer_fault, run_find_detail_fault};
    for (size_t i = 0; i < COUNT_OF(rules) && fault == NULL; i++)
        fault = rules[i](run);
    return fault;
}
