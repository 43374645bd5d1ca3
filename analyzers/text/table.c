#include "analyzers/text/table.h"

#include <stdarg.h>

enum {
    GAP = 2,
    WIDEST_COLUMN = 80 /* a longer cell pushes the rest of its own row aside, not that of every row */
};

void table_column(struct table *table, const char *title, enum alignment alignment)
{
    ARRAY_PUSH(table->columns, (struct table_column){alignment, 0});
    table_text(table, title);
}

void table_text(struct table *table, const char *text)
{
    struct table_column *column = &table->columns.items[table->cells.count % table->columns.count];
    struct table_cell cell = {.start = table->text.length};
    cell.width = add_printable(&table->text, text);
    cell.length = table->text.length - cell.start;
    ARRAY_PUSH(table->cells, cell);
    if (cell.width > column->width && cell.width <= WIDEST_COLUMN)
        column->width = cell.width;
}

void table_printf(struct table *table, const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        die("out of memory");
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

static void add_repeated(struct text *line, char c, size_t count)
{
    while (count-- > 0)
        text_add_char(line, c);
}

static void print_rule(const struct table *table, struct text *line, FILE *out)
{
    text_truncate(line, 0);
    ARRAY_FOR(column, table->columns) {
        add_repeated(line, ' ', column == table->columns.items ? 0 : GAP);
        add_repeated(line, '-', column->width);
    }
    print_styled(out, text_string(line), false);
}

static void print_row(const struct table *table, size_t row, struct text *line, FILE *out)
{
    text_truncate(line, 0);
    size_t owed = 0; /* blanks, which are written only if something follows them */
    const struct table_cell *cell = &table->cells.items[row * table->columns.count];
    ARRAY_FOR(column, table->columns) {
        size_t padding = column->width > cell->width ? column->width - cell->width : 0;
        owed += column->alignment == ALIGN_RIGHT ? padding : 0;
        if (cell->length > 0) {
            add_repeated(line, ' ', owed);
            text_add(line, table->text.bytes + cell->start, cell->length);
            owed = 0;
        }
        owed += GAP + (column->alignment == ALIGN_LEFT ? padding : 0);
        cell++;
    }
    print_styled(out, text_string(line), row == 0);
}

bool table_print(struct table *table, FILE *out)
{
    struct text line = {0};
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
