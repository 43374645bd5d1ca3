/* A growing string of bytes, of which a zeroed one is empty; and helpers for C strings. */
#ifndef PAT_BASE_TEXT_H
#define PAT_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>

#define UTF8_BYTE_ORDER_MARK "\xef\xbb\xbf"
/* Of UTF-8, and of UTF-16 in both orders: the items of an array. */
#define BYTE_ORDER_MARKS UTF8_BYTE_ORDER_MARK, "\xff\xfe", "\xfe\xff"
#define UTF8_NO_BREAK_SPACE "\xc2\xa0"

struct text {
    char *bytes; /* NULL until the first addition, then always followed by a NUL */
    size_t length, capacity;
};

void text_add(struct text *text, const char *bytes, size_t length);
void text_add_string(struct text *text, const char *string);
void text_add_char(struct text *text, char c);
__attribute__((format(printf, 2, 3))) void text_printf(struct text *text, const char *format, ...);
/* STRING in double quotes, with a backslash before each quote and backslash, as GCC reads it. */
void text_add_quoted(struct text *text, const char *string);
void text_truncate(struct text *text, size_t length);
/* The contents as a C string, never NULL; valid until the next change. */
const char *text_string(const struct text *text);
/* Hand the contents to the caller, who frees them, and leave TEXT empty. */
char *text_take(struct text *text);
void text_free(struct text *text);

/* STRING as a shell reads it back, quoted if need be. The caller frees it. */
char *shell_word(const char *string);

bool starts_with(const char *string, const char *prefix);
bool ends_with(const char *string, const char *suffix);
/* The length of the mark with which some editors begin a file in UTF-8, if STRING begins with it; else 0. */
size_t byte_order_mark_length(const char *string);
/* Past the next line feed, or at the NUL. */
const char *after_line(const char *string);
/* Read all of STRING as a decimal integer from LEAST to MOST. */
bool parse_integer(const char *string, long long least, long long most, long long *value);

#endif
