#include "analyzers/export/csv.h"

#include "analyzers/export/escape.h"

#include <string.h>

static bool is_integer(const char *text)
{
    text += *text == '-';
    return *text != '\0' && text[strspn(text, "0123456789")] == '\0';
}

/* The header if ROW is NULL. */
static void write_row(FILE *out, char separator, const struct sheet *sheet, const struct sheet_row *row)
{
    for (size_t i = 0; i < sheet->columns.count; i++) {
        const struct sheet_column *column = &sheet->columns.items[i];
        if (row != NULL && (column->is_number || (column->holds_values && is_integer(text_string(&row->cells[i])))))
            fputs(text_string(&row->cells[i]), out);
        else
            write_cell_text(out, separator, row != NULL ? text_string(&row->cells[i]) : column->title);
        fputc_unlocked(i + 1 < sheet->columns.count ? separator : '\n', out);
    }
}

static bool write_table(FILE *out, char separator, const struct sheet *sheet)
{
    write_row(out, separator, sheet, NULL);
    struct sheet_row row = {0};
    for (size_t number = 0; number < sheet->row_count; number++) {
        if (sheet_read(sheet, number, &row))
            write_row(out, separator, sheet, &row);
    }
    sheet_row_free(&row);
    return true;
}

bool export_csv(const struct export_job *job)
{
    return write_table(job->out, ',', job->sheet);
}

bool export_tsv(const struct export_job *job)
{
    return write_table(job->out, '\t', job->sheet);
}
