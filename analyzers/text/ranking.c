#include "analyzers/text/ranking.h"

#include "analyzers/text/facts.h"
#include "analyzers/text/figures.h"

static const struct query by_function = {
    .keys = {{.kind = KEY_FUNCTION}}, .key_count = 1, .qualified = true, .sort = DATUM_TIME};

static void add_routine(struct table *table, const struct pivot *pivot, const struct pivot_row *row)
{
    table_text(table, pivot_name(pivot, row, 0));
    table_standard_cells(table, pivot, &row->figures, false);
    table_source(table, pivot, row);
}

static void add_sum(struct table *table, const struct pivot *pivot, const char *name, const struct figures *figures)
{
    table_text(table, name);
    table_standard_cells(table, pivot, figures, true);
    table_end_row(table);
}

/* True if it marked an estimate. */
static bool print_table(FILE *out, struct pivot *pivot, struct scope scope, size_t top)
{
    pivot_sum(pivot, scope, NULL);
    struct table table = {0};
    table_column(&table, "Routine", ALIGN_LEFT);
    table_standard_columns(&table);
    table_column(&table, "Source", ALIGN_LEFT);
    struct figures rest = {0};
    size_t count = 0;
    ARRAY_FOR(row, pivot->rows) {
        if (count++ < top)
            add_routine(&table, pivot, row);
        else
            figures_add(&rest, &row->figures);
    }
    if (count > top)
        add_sum(&table, pivot, counted(count - top, "other").text, &rest);
    table_start_totals(&table);
    add_sum(&table, pivot, "Total", &pivot->total);
    return table_print(&table, out);
}

void print_ranking(FILE *out, const struct model *model, size_t top)
{
    struct pivot pivot;
    pivot_start(&pivot, model, &by_function);
    fputc('\n', out);
    if (print_table(out, &pivot, model->everything, top))
        print_estimate_note(out);
    pivot_free(&pivot);
}

void print_node_rankings(FILE *out, const struct model *model, const struct node *node, size_t top)
{
    struct pivot pivot;
    pivot_start(&pivot, model, &by_function);
    bool has_estimates = false;
    ARRAY_FOR(each, model->nodes) {
        if (node != NULL && each != node)
            continue;
        print_node_title(out, each);
        has_estimates |= print_table(out, &pivot, each->scope, top);
    }
    if (has_estimates)
        print_estimate_note(out);
    pivot_free(&pivot);
}
