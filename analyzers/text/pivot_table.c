#include "analyzers/text/pivot_table.h"

#include "analyzers/text/figures.h"

enum {
    DEEPEST_INDENT = 40
};

/* A call tree is drawn by indenting when every path's parent is sure to stand above it. */
static bool draws_tree(const struct query *query)
{
    for (size_t key = 0; key + 1 < query->key_count; key++) {
        if (!key_is_number(&query->keys[key]))
            return false;
    }
    return query->keys[query->key_count - 1].kind == KEY_CALLTREE;
}

static void add_columns(struct table *table, const struct query *query)
{
    for (const struct datum *datum = query->data; datum < query->data + query->datum_count; datum++) {
        bool is_seconds = datum->kind == DATUM_TIME || datum->kind == DATUM_INCL_TIME;
        char *title = xasprintf("%s%s", datum->spelling, is_seconds ? " (s)" : "");
        table_column(table, title, ALIGN_RIGHT);
        free(title);
    }
    for (const struct key *key = query->keys; key < query->keys + query->key_count; key++)
        table_column(table, key->spelling, key_is_number(key) ? ALIGN_RIGHT : ALIGN_LEFT);
}

static void add_data(struct table *table, const struct pivot *pivot, const struct figures *figures)
{
    for (size_t i = 0; i < pivot->query.datum_count; i++)
        table_datum(table, pivot, figures, pivot->query.data[i].kind);
}

static void add_key(struct table *table, const struct pivot *pivot, const struct pivot_row *row, size_t key)
{
    struct text value = {0};
    pivot_spell(pivot, row, key, &value);
    table_text(table, value.length > 0 ? text_string(&value) : "-");
    text_free(&value);
}

static void add_branch(struct table *table, const struct pivot *pivot, const struct pivot_row *row, size_t key)
{
    size_t depth = pivot_depth(pivot, row, key);
    if (depth <= DEEPEST_INDENT)
        table_printf(table, "%*s%s", 2 * (int)depth, "", pivot_name(pivot, row, key));
    else
        table_printf(table, "%*s[%zu] %s", 2 * DEEPEST_INDENT, "", depth + 1, pivot_name(pivot, row, key));
}

void print_pivot_table(FILE *out, const struct pivot *pivot)
{
    const struct query *query = &pivot->query;
    bool is_tree = draws_tree(query);
    size_t last = query->key_count - 1;
    struct table table = {0};
    add_columns(&table, query);
    ARRAY_FOR(row, pivot->rows) {
        if (!is_tree && !pivot_has_data(pivot, row))
            continue;
        add_data(&table, pivot, &row->figures);
        for (size_t key = 0; key < last; key++)
            add_key(&table, pivot, row, key);
        (is_tree ? add_branch : add_key)(&table, pivot, row, last);
    }
    table_start_totals(&table);
    add_data(&table, pivot, &pivot->total);
    table_text(&table, "Total");
    table_end_row(&table);
    fputc('\n', out);
    if (table_print(&table, out))
        print_estimate_note(out);
}
