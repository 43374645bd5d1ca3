#include "analyzers/export/csv.h"

#include "analyzers/text/print.h"

#include <inttypes.h>
#include <string.h>

/* A spreadsheet would run a cell that starts like a formula, and in some countries it parts cells at semicolons. */
static void write_text(FILE *out, const char *raw)
{
    char *text = printable(raw);
    char first = text[strspn(text, " ")];
    bool is_quoted = strpbrk(text, ",\";") != NULL;
    if (is_quoted)
        fputc('"', out);
    if (first != '\0' && strchr("=+-@", first) != NULL)
        fputc('\'', out);
    for (const char *next = text; *next != '\0'; next++) {
        if (*next == '"')
            fputc('"', out);
        fputc_unlocked(*next, out);
    }
    if (is_quoted)
        fputc('"', out);
    free(text);
}

static void write_datum(FILE *out, const struct pivot *pivot, const struct figures *figures, enum datum_kind datum)
{
    if (datum == DATUM_CALLS)
        fprintf(out, "%" PRIu64, figures->calls);
    else
        fprintf(out, "%.*f", datum == DATUM_TIME_PERCENT ? 6 : 9, pivot_datum(pivot, figures, datum));
}

bool export_csv(const struct export_job *job)
{
    FILE *out = job->out;
    const struct pivot *pivot = job->pivot;
    const struct query *query = &pivot->query;
    for (size_t i = 0; i < query->key_count; i++)
        fprintf(out, "%s,", query->keys[i].spelling);
    for (size_t i = 0; i < query->datum_count; i++)
        fprintf(out, "%s%c", query->data[i].spelling, i + 1 < query->datum_count ? ',' : '\n');
    struct text value = {0};
    ARRAY_FOR(row, pivot->rows) {
        if (!pivot_has_data(pivot, row))
            continue;
        for (size_t i = 0; i < query->key_count; i++) {
            text_truncate(&value, 0);
            pivot_spell(pivot, row, i, &value);
            write_text(out, text_string(&value));
            fputc(',', out);
        }
        for (size_t i = 0; i < query->datum_count; i++) {
            write_datum(out, pivot, &row->figures, query->data[i].kind);
            fputc(i + 1 < query->datum_count ? ',' : '\n', out);
        }
    }
    text_free(&value);
    return true;
}
