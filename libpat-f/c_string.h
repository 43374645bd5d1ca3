/* A Fortran string as a C string, for the length of one call. Both functions keep errno. */
#ifndef PAT_LIBPAT_F_C_STRING_H
#define PAT_LIBPAT_F_C_STRING_H

#include <stddef.h>

struct c_string {
    char *text;
    char short_text[256];
};

/* Copy BYTES without their trailing blanks. If memory has run out, the copy is cut to what short_text holds. */
void c_string_from(struct c_string *copy, const char *bytes, size_t length);
void c_string_free(struct c_string *copy);

#endif
