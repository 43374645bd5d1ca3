#include "analyzers/export/json.h"

#include "analyzers/text/print.h"
#include "rif/base/shortage.h"

#include <errno.h>
#include <jansson.h>

enum {
    DIGITS = 15
};

static json_t *new_text(const char *raw)
{
    char *text = printable(raw);
    json_t *value = json_string(text);
    free(text);
    return value;
}

static json_t *new_number(const char *digits)
{
    if (*digits == '\0')
        return json_null();
    char *end = NULL;
    errno = 0;
    long long integer = strtoll(digits, &end, 10);
    return *end == '\0' && errno == 0 ? json_integer(integer) : json_real(strtod(digits, NULL));
}

/* VALUE is freed. A failed write shows in the stream. */
static void write_value(FILE *out, const char *before, json_t *value)
{
    char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_PRESERVE_ORDER | JSON_REAL_PRECISION(DIGITS));
    if (text == NULL)
        die_of_memory();
    fprintf(out, "%s%s", before, text);
    free(text);
    json_decref(value);
}

static json_t *new_runs(const struct sheet *sheet)
{
    json_t *runs = json_array();
    ARRAY_FOR(model, sheet->models) {
        ARRAY_FOR(part, (*model)->parts) {
            struct part_facts facts = model_part_facts(*model, part);
            json_array_append_new(runs,
                                  json_pack("{so so so sI sI sf sb}", "file", new_text(part->path), "program",
                                            new_text(facts.first->program), "command", new_text(facts.first->command),
                                            "ranks", (json_int_t)facts.ranks, "threads", (json_int_t)facts.threads,
                                            "wall_time", facts.elapsed, "complete", facts.is_complete));
        }
    }
    return runs;
}

static json_t *new_titles(const struct sheet *sheet, bool of_keys)
{
    json_t *titles = json_array();
    ARRAY_FOR(column, sheet->columns) {
        if (column->is_key == of_keys)
            json_array_append_new(titles, new_text(column->title));
    }
    return titles;
}

static json_t *new_row(const struct sheet *sheet, const struct sheet_row *row, bool has_keys)
{
    json_t *object = json_object();
    for (size_t i = 0; i < sheet->columns.count; i++) {
        const struct sheet_column *column = &sheet->columns.items[i];
        if (column->is_key && !has_keys)
            continue;
        char *title = printable(column->title);
        json_object_set_new(object, title, (column->is_number ? new_number : new_text)(text_string(&row->cells[i])));
        free(title);
    }
    if (row->is_estimated)
        json_object_set_new(object, "estimated", json_true());
    return object;
}

/* Row by row, so that no table is too long for it. */
bool export_json(const struct export_job *job)
{
    const struct sheet *sheet = job->sheet;
    write_value(job->out, "{\"runs\": ", new_runs(sheet));
    write_value(job->out, ",\n \"keys\": ", new_titles(sheet, true));
    write_value(job->out, ",\n \"data\": ", new_titles(sheet, false));
    fputs(",\n \"rows\": [", job->out);
    struct sheet_row row = {0};
    for (size_t number = 0, written = 0; number < sheet->row_count; number++) {
        if (sheet_read(sheet, number, &row))
            write_value(job->out, written++ > 0 ? ",\n  " : "\n  ", new_row(sheet, &row, true));
    }
    fputc(']', job->out);
    if (sheet->has_total && sheet_read(sheet, sheet->row_count, &row))
        write_value(job->out, ",\n \"total\": ", new_row(sheet, &row, false));
    fputs("}\n", job->out);
    sheet_row_free(&row);
    return true;
}
