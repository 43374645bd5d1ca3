#include "analyzers/page/sliced_table.h"

#include <string.h>

static const struct column {
    const char *name;
    size_t offset;
    enum array_type type;
    bool is_spread;
} columns[] = {
    {"time", offsetof(struct sliced_row, time), ARRAY_F32, false},
    {"inclTime", offsetof(struct sliced_row, incl_time), ARRAY_F32, false},
    {"calls", offsetof(struct sliced_row, calls), ARRAY_F64, false},
    {"samples", offsetof(struct sliced_row, samples), ARRAY_F64, false},
    {"bytes", offsetof(struct sliced_row, bytes), ARRAY_F64, false},
    {"errors", offsetof(struct sliced_row, errors), ARRAY_F64, false},
    {"read", offsetof(struct sliced_row, read), ARRAY_F64, false},
    {"written", offsetof(struct sliced_row, written), ARRAY_F64, false},
    {"nodes", offsetof(struct sliced_row, nodes), ARRAY_U32, false},
    {"flags", offsetof(struct sliced_row, flags), ARRAY_U8, false},
    {"least", offsetof(struct sliced_row, least), ARRAY_F32, true},
    {"most", offsetof(struct sliced_row, most), ARRAY_F32, true},
    {"mostPe", offsetof(struct sliced_row, most_pe), ARRAY_U32, true},
};

void sliced_add(struct sliced_table *table, size_t entry, struct sliced_row row)
{
    ARRAY_PUSH(table->entries, (double)entry);
    ARRAY_PUSH(table->rows, row);
}

void sliced_end_slice(struct sliced_table *table)
{
    ARRAY_PUSH(table->ends, (double)table->rows.count);
}

static void put_column(const struct sliced_table *table, struct section *section, const struct column *column)
{
    number_list values = {0};
    bool is_needed = column->is_spread;
    ARRAY_FOR(row, table->rows) {
        double value;
        memcpy(&value, (const char *)row + column->offset, sizeof value);
        is_needed |= value != 0;
        ARRAY_PUSH(values, value);
    }
    if (is_needed)
        put_numbers(section, column->name, column->type, &values);
    ARRAY_FREE(values);
}

void sliced_finish(struct sliced_table *table, struct section *section, const char *key, bool has_spread)
{
    open_record(section, key);
    put_numbers(section, "ends", ARRAY_U32, &table->ends);
    put_numbers(section, "entry", ARRAY_U32, &table->entries);
    for (const struct column *column = columns; column < columns + COUNT_OF(columns); column++) {
        if (has_spread || !column->is_spread)
            put_column(table, section, column);
    }
    close_record(section);
    ARRAY_FREE(table->rows);
}
