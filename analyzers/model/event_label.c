#include "analyzers/model/event_label.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_WIDTH_DIGITS = 3
};

struct conversion {
    bool is_left, is_zeroed, is_alternate, is_long;
    const char *plus;     /* what stands before a number that is not negative */
    int width, precision; /* the precision is -1 if none is given */
    char letter;
};

static bool is_letter(char c)
{
    return (c | ' ') >= 'a' && (c | ' ') <= 'z';
}

static const char *read_digits(const char *at, int *number)
{
    *number = 0;
    for (int i = 0; i < MOST_WIDTH_DIGITS && *at >= '0' && *at <= '9'; i++)
        *number = 10 * *number + *at++ - '0';
    return at;
}

/* START follows a percent sign. Returns the end of the integer conversion there, or NULL. */
static const char *read_conversion(const char *start, struct conversion *conversion)
{
    size_t flags = strspn(start, "-+ #0'");
    *conversion = (struct conversion){.is_left = memchr(start, '-', flags),
                                      .is_zeroed = memchr(start, '0', flags),
                                      .is_alternate = memchr(start, '#', flags),
                                      .plus = memchr(start, '+', flags)   ? "+"
                                              : memchr(start, ' ', flags) ? " "
                                                                          : "",
                                      .precision = -1};
    const char *at = read_digits(start + flags, &conversion->width);
    if (*at == '.')
        at = read_digits(at + 1, &conversion->precision);
    size_t size = strspn(at, "hljzt");
    conversion->is_long = size > 0 && *at != 'h';
    conversion->letter = at[size];
    if (size > 2 || conversion->letter == '\0' || strchr("diuoxX", conversion->letter) == NULL)
        return NULL;
    /* In "5% done" and "5% of", a word follows the sign. */
    return *start == ' ' && is_letter(at[size + 1]) ? NULL : at + size + 1;
}

static void add_many(struct text *text, char c, int count)
{
    while (count-- > 0)
        text_add_char(text, c);
}

/* Returns how many digits. */
static int spell(char *digits, size_t size, uint64_t magnitude, char letter)
{
    if (letter == 'o')
        return snprintf(digits, size, "%" PRIo64, magnitude);
    if (letter == 'x' || letter == 'X')
        return snprintf(digits, size, letter == 'x' ? "%" PRIx64 : "%" PRIX64, magnitude);
    return snprintf(digits, size, "%" PRIu64, magnitude);
}

static const char *prefix_of(const struct conversion *conversion, int64_t datum)
{
    if (conversion->letter == 'd' || conversion->letter == 'i')
        return datum < 0 ? "-" : conversion->plus;
    if (!conversion->is_alternate || datum == 0 || conversion->letter == 'u')
        return "";
    return conversion->letter == 'o' ? "0" : conversion->letter == 'x' ? "0x" : "0X";
}

static void add_number(struct text *text, const struct conversion *conversion, int64_t datum)
{
    const char *prefix = prefix_of(conversion, datum);
    uint64_t magnitude = *prefix == '-' ? -(uint64_t)datum : (uint64_t)datum;
    if (!conversion->is_long && datum >= INT32_MIN && datum <= INT32_MAX)
        magnitude = (uint32_t)magnitude;
    char digits[24];
    int length = spell(digits, sizeof digits, magnitude, conversion->letter);
    int zeros = conversion->precision > length ? conversion->precision - length : 0;
    int padding = conversion->width - (int)strlen(prefix) - zeros - length;
    bool pads_with_zeros = conversion->is_zeroed && !conversion->is_left && conversion->precision < 0;
    add_many(text, ' ', conversion->is_left || pads_with_zeros ? 0 : padding);
    text_add_string(text, prefix);
    add_many(text, '0', pads_with_zeros ? padding : zeros);
    text_add_string(text, digits);
    add_many(text, ' ', conversion->is_left ? padding : 0);
}

bool format_datum(struct text *text, const char *format, int64_t datum)
{
    bool is_used = false;
    while (*format != '\0') {
        struct conversion conversion;
        const char *end = *format == '%' && !is_used ? read_conversion(format + 1, &conversion) : NULL;
        if (end != NULL) {
            add_number(text, &conversion, datum);
            is_used = true;
            format = end;
        } else {
            text_add_char(text, *format);
            format += starts_with(format, "%%") ? 2 : 1;
        }
    }
    return is_used;
}
