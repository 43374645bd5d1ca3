/* A table as the formats for scripts see it: titled columns, and rows that are made one at a time. */
#ifndef PAT_EXPORT_SHEET_H
#define PAT_EXPORT_SHEET_H

#include "analyzers/model/compare.h"

enum {
    SHEET_LIMIT = 2 * QUERY_LIMIT /* columns */
};

struct sheet_column {
    char *title; /* any bytes */
    bool is_key, is_number;
    bool holds_values; /* of arguments: text, unless it is an integer */
};

/* A number is plain digits, with seconds to the nanosecond; it is empty if there is none. */
struct sheet_row {
    struct text cells[SHEET_LIMIT];
    bool is_estimated;
};

struct sheet {
    ARRAY(struct sheet_column) columns;
    ARRAY(const struct model *) models;
    size_t row_count;
    bool has_total; /* as row ROW_COUNT, without its keys */
    const void *source;
    bool (*fill)(const void *source, size_t number, struct sheet_row *row);
};

/* The sheets refer to what they were made of. */
struct sheet sheet_of_pivot(const struct pivot *pivot);
struct sheet sheet_of_difference(const struct comparison *comparison);
struct sheet sheet_of_scaling(const struct comparison *comparison);
void sheet_free(struct sheet *sheet);

/* Put row NUMBER into ROW, which starts zeroed and may be used again. False if that row is to be left out. */
bool sheet_read(const struct sheet *sheet, size_t number, struct sheet_row *row);
void sheet_row_free(struct sheet_row *row);

#endif
