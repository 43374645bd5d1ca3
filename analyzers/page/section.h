/* The data of one subject of a page: a record that the scripts get from loadSection(), in web/data.js. */
#ifndef PAT_PAGE_SECTION_H
#define PAT_PAGE_SECTION_H

#include "rif/base/array.h"
#include "rif/base/text.h"

#include <stdint.h>
#include <stdio.h>

/* A zeroed one is empty. */
struct section {
    struct text json, arrays;
};

/* KEY names a member of the open record, and is NULL in a list. Text may be any bytes; NULL and NaN become null. */
void put_text(struct section *section, const char *key, const char *text);
void put_number(struct section *section, const char *key, double number);
void put_flag(struct section *section, const char *key, bool flag);
void open_record(struct section *section, const char *key);
void close_record(struct section *section);
void open_list(struct section *section, const char *key);
void close_list(struct section *section);

/* The scripts get a Uint8Array, and so on. Counts that may pass 2^32 go into doubles, which pack just as well. */
enum array_type {
    ARRAY_U8,
    ARRAY_U16,
    ARRAY_U32,
    ARRAY_F32,
    ARRAY_F64
};

/* Many numbers, packed. ITEMS are of TYPE already. */
void put_array(struct section *section, const char *key, enum array_type type, const void *items, size_t count);

typedef ARRAY(double) number_list;
/* The same for NUMBERS, which must fit TYPE. They are freed. */
void put_numbers(struct section *section, const char *key, enum array_type type, number_list *numbers);

/* Write the element that holds SECTION, and free that. No byte of the data stands in the page as it is. */
void section_finish(struct section *section, const char *name, FILE *out);
void section_free(struct section *section);

void write_base64(FILE *out, const void *bytes, size_t length);

#endif
