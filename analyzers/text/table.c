#include "analyzers/text/table.h"

#include <stdarg.h>
#include <string.h>

#define ELLIPSIS "..."

enum {
    GAP = 2,
    NARROWEST_COLUMN = 12,
    WIDEST_COLUMN = 80 /* a longer cell pushes the rest of its own row aside, not that of every row */
};

void table_column(struct table *table, const char *title, enum alignment alignment)
{
    ARRAY_PUSH(table->columns, (struct table_column){.alignment = alignment});
    table_text(table, title);
}

void table_figure_columns(struct table *table, const char *const *titles)
{
    for (; *titles != NULL; titles++)
        table_column(table, *titles, ALIGN_RIGHT);
}

void table_may_drop_column(struct table *table)
{
    ARRAY_LAST(table->columns).may_drop = true;
}

void table_may_cut_column(struct table *table, size_t width)
{
    ARRAY_LAST(table->columns).may_cut = true;
    ARRAY_LAST(table->columns).most = width;
}

void table_text(struct table *table, const char *text)
{
    struct table_column *column = &table->columns.items[table->cells.count % table->columns.count];
    struct table_cell cell = {.start = table->text.length};
    cell.width = add_printable(&table->text, text);
    cell.length = table->text.length - cell.start;
    ARRAY_PUSH(table->cells, cell);
    if (strspn(text, " ") > column->indent && !column->may_cut)
        column->indent = strspn(text, " ");
    if (cell.width > column->width && (cell.width <= WIDEST_COLUMN || table->width > 0 || column->most > 0))
        column->width = column->most > 0 && cell.width > column->most ? column->most : cell.width;
}

void table_printf(struct table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = xvasprintf(format, arguments);
    va_end(arguments);
    table_text(table, text);
    free(text);
}

void table_end_row(struct table *table)
{
    while (table->cells.count % table->columns.count != 0)
        table_text(table, "");
}

void table_start_totals(struct table *table)
{
    table->first_total_row = table->cells.count / table->columns.count;
}

static size_t excess_width(const struct table *table)
{
    size_t width = 0;
    ARRAY_FOR(column, table->columns)
        width += column->is_dropped ? 0 : GAP + column->width;
    return width > table->width + GAP ? width - table->width - GAP : 0;
}

static size_t spare_width(const struct table_column *column)
{
    size_t least = column->indent + NARROWEST_COLUMN;
    return column->alignment == ALIGN_LEFT && !column->is_dropped && column->width > least ? column->width - least : 0;
}

static struct table_column *widest_text(const struct table *table, bool must_be_cut)
{
    struct table_column *widest = NULL;
    ARRAY_FOR(column, table->columns) {
        if (spare_width(column) > (widest != NULL ? spare_width(widest) : 0) && (column->may_cut || !must_be_cut))
            widest = column;
    }
    return widest;
}

static void narrow_texts(struct table *table, bool must_be_cut)
{
    for (struct table_column *column; excess_width(table) > 0 && (column = widest_text(table, must_be_cut)) != NULL;)
        column->most = --column->width;
}

/* Figures are never shortened, so a terminal may still be overrun; names then stay whole, since nothing is gained. */
static void fit(struct table *table)
{
    narrow_texts(table, true);
    for (struct table_column *column = &ARRAY_LAST(table->columns); column > table->columns.items; column--)
        column->is_dropped = (column->may_drop || column->may_cut) && excess_width(table) > 0;
    size_t spare = 0;
    ARRAY_FOR(column, table->columns)
        spare += spare_width(column);
    if (spare >= excess_width(table))
        narrow_texts(table, false);
}

/* A name loses its middle, since names often differ only at their ends. Returns the columns that were added. */
static size_t add_shortened(struct text *line, const char *bytes, const struct table_cell *cell,
                            const struct table_column *column)
{
    char *text = xmemdup0(bytes, cell->length);
    size_t room = column->width - strlen(ELLIPSIS);
    size_t head = column->may_cut ? room : (room + strspn(text, " ")) / 2;
    text_add(line, text, printable_prefix(text, &head));
    text_add_string(line, ELLIPSIS);
    size_t skipped = cell->width - (room - head) + 1;
    size_t tail = printable_prefix(text, &skipped);
    if (!column->may_cut)
        text_add_string(line, text + tail);
    free(text);
    return head + strlen(ELLIPSIS) + (column->may_cut ? 0 : cell->width - skipped);
}

static void add_repeated(struct text *line, char c, size_t count)
{
    while (count-- > 0)
        text_add_char(line, c);
}

static void print_rule(const struct table *table, struct text *line, FILE *out)
{
    text_truncate(line, 0);
    ARRAY_FOR(column, table->columns) {
        if (column->is_dropped)
            continue;
        add_repeated(line, ' ', column == table->columns.items ? 0 : GAP);
        add_repeated(line, '-', column->width);
    }
    print_styled(out, text_string(line), false);
}

static void print_row(const struct table *table, size_t row, struct text *line, FILE *out)
{
    text_truncate(line, 0);
    size_t owed = 0; /* blanks, which are written only if something follows them */
    ARRAY_FOR(column, table->columns) {
        const struct table_cell *cell =
            &table->cells.items[row * table->columns.count + (size_t)(column - table->columns.items)];
        if (column->is_dropped)
            continue;
        size_t padding = column->width > cell->width ? column->width - cell->width : 0;
        owed += column->alignment == ALIGN_RIGHT ? padding : 0;
        if (cell->length > 0) {
            add_repeated(line, ' ', owed);
            owed = 0;
        }
        if (column->most > 0 && cell->width > column->width)
            padding = column->width - add_shortened(line, table->text.bytes + cell->start, cell, column);
        else
            text_add(line, table->text.bytes + cell->start, cell->length);
        owed += GAP + (column->alignment == ALIGN_LEFT ? padding : 0);
    }
    print_styled(out, text_string(line), row == 0);
}

bool table_print(struct table *table, FILE *out)
{
    struct text line = {0};
    if (table->width > 0)
        fit(table);
    for (size_t row = 0; row < table->cells.count / table->columns.count; row++) {
        if (row > 0 && (row == 1 || row == table->first_total_row))
            print_rule(table, &line, out);
        print_row(table, row, &line, out);
    }
    bool has_estimates = table->has_estimates;
    text_free(&line);
    text_free(&table->text);
    ARRAY_FREE(table->columns);
    ARRAY_FREE(table->cells);
    *table = (struct table){0};
    return has_estimates;
}
