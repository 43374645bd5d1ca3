#include "analyzers/text/print.h"

#include "rif/base/memory.h"

#include <inttypes.h>
#include <locale.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

void use_utf8(void)
{
    static bool done;
    if (!done)
        setlocale(LC_CTYPE, "C.UTF-8"); /* without it, all that is not ASCII is escaped */
    done = true;
}

/* These reorder or break the text around them. */
static bool steers_layout(wchar_t c)
{
    return c == 0x061c || c == 0x200e || c == 0x200f || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

/* The bytes of the character at STRING, and in *WIDTH its columns; 0 if it is not printable. */
static size_t measure_character(const char *string, size_t *width)
{
    *width = 1;
    if ((unsigned char)*string < 0x80)
        return *string >= ' ' && *string != 0x7f;
    use_utf8();
    wchar_t c = 0;
    mbstate_t state = {0};
    size_t length = mbrtowc(&c, string, strnlen(string, 4), &state);
    if (length > 4 || wcwidth(c) < 0 || steers_layout(c))
        return 0;
    *width = (size_t)wcwidth(c);
    return length;
}

size_t add_printable(struct text *text, const char *string)
{
    size_t columns = 0;
    const char *plain = string; /* what has been measured and not yet added */
    while (*string != '\0') {
        size_t width;
        size_t length = measure_character(string, &width);
        if (length == 0) {
            text_add(text, plain, (size_t)(string - plain));
            text_printf(text, "\\x%02x", (unsigned char)*string);
            plain = ++string;
            width = strlen("\\xNN");
        }
        string += length;
        columns += width;
    }
    text_add_string(text, plain);
    return columns;
}

char *printable(const char *string)
{
    struct text text = {0};
    add_printable(&text, string);
    return text_take(&text);
}

static bool takes_style(FILE *out)
{
    const char *no_color = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return (no_color == NULL || *no_color == '\0') && terminal != NULL && strcmp(terminal, "dumb") != 0 &&
           isatty(fileno(out));
}

void print_styled(FILE *out, const char *line, bool is_bold)
{
    fprintf(out, is_bold && takes_style(out) ? "\033[1m%s\033[0m\n" : "%s\n", line);
}

__attribute__((format(printf, 3, 0))) static void print_formatted(FILE *out, bool is_bold, const char *format,
                                                                  va_list arguments)
{
    char *raw = NULL;
    if (vasprintf(&raw, format, arguments) < 0)
        die("out of memory");
    char *line = printable(raw);
    print_styled(out, line, is_bold);
    free(line);
    free(raw);
}

void print_line(FILE *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_formatted(out, false, format, arguments);
    va_end(arguments);
}

void print_title(FILE *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_formatted(out, true, format, arguments);
    va_end(arguments);
}

struct phrase duration(double seconds)
{
    static const char *const units[] = {"s", "ms", "us", "ns"};
    size_t unit = 0;
    double value = seconds;
    for (; value > 0 && value < 0.9995 && unit + 1 < COUNT_OF(units); unit++)
        value *= 1000;
    struct phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%.*f %s", (value > 0 && value < 9.995) + (value > 0 && value < 99.95),
             value, units[unit]);
    return phrase;
}

struct phrase counted(uint64_t count, const char *noun)
{
    struct phrase phrase;
    const char *plural = ends_with(noun, "s") ? "es" : "s";
    snprintf(phrase.text, sizeof phrase.text, "%" PRIu64 " %s%s", count, noun, count == 1 ? "" : plural);
    return phrase;
}
