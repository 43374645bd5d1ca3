#include "analyzers/export/csv.h"

#include "analyzers/export/values.h"

#include <string.h>

/* A spreadsheet would run a cell that starts like a formula, and in some countries it parts cells at semicolons. */
static void write_text(FILE *out, char separator, const char *raw)
{
    char *text = printable(raw);
    char first = text[strspn(text, " ")];
    bool is_quoted = separator == ',' ? strpbrk(text, ",\";") != NULL : *text == '"';
    if (is_quoted)
        fputc('"', out);
    if (first != '\0' && strchr("=+-@", first) != NULL)
        fputc('\'', out);
    for (const char *next = text; *next != '\0'; next++) {
        if (*next == '"' && is_quoted)
            fputc('"', out);
        fputc_unlocked(*next, out);
    }
    if (is_quoted)
        fputc('"', out);
    free(text);
}

/* The header if ROW is NULL. */
static void write_row(FILE *out, char separator, const struct pivot *pivot, const struct pivot_row *row)
{
    const struct query *query = &pivot->query;
    struct text value = {0};
    for (size_t key = 0; key < query->key_count; key = query_column_end(query, key)) {
        text_truncate(&value, 0);
        pivot_spell_column(pivot, row, key, &value);
        write_text(out, separator, text_string(&value));
        fputc(separator, out);
    }
    for (size_t i = 0; i < query->datum_count; i++) {
        if (row == NULL)
            write_text(out, separator, query->data[i].spelling);
        else
            fputs(exported_datum(pivot, &row->figures, query->data[i].kind).text, out);
        fputc(i + 1 < query->datum_count ? separator : '\n', out);
    }
    text_free(&value);
}

static bool write_table(FILE *out, char separator, const struct pivot *pivot)
{
    write_row(out, separator, pivot, NULL);
    ARRAY_FOR(row, pivot->rows) {
        if (pivot_has_data(pivot, row))
            write_row(out, separator, pivot, row);
    }
    return true;
}

bool export_csv(const struct export_job *job)
{
    return write_table(job->out, ',', job->pivot);
}

bool export_tsv(const struct export_job *job)
{
    return write_table(job->out, '\t', job->pivot);
}
