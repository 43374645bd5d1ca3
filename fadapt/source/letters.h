/* Fortran's character classes, which depend on no locale. */
#ifndef PAT_FADAPT_LETTERS_H
#define PAT_FADAPT_LETTERS_H

#include <stdbool.h>

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\f';
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline char to_upper(char c)
{
    return (char)(c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c);
}

static inline bool is_letter(char c)
{
    return to_upper(c) >= 'A' && to_upper(c) <= 'Z';
}

static inline bool is_name_char(char c)
{
    return is_letter(c) || is_digit(c) || c == '_' || c == '$';
}

static inline const char *skip_blanks(const char *at)
{
    while (is_blank(*at))
        at++;
    return at;
}

static inline const char *skip_digits(const char *at)
{
    while (is_digit(*at))
        at++;
    return at;
}

static inline const char *skip_name(const char *at)
{
    while (is_name_char(*at))
        at++;
    return at;
}

#endif
