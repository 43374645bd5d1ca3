#include "analyzers/text/print.h"

#include "rif/base/memory.h"

#include <locale.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <wchar.h>

enum {
    NARROWEST_TERMINAL = 40
};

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

size_t printable_prefix(const char *string, size_t *columns)
{
    size_t bytes = 0;
    size_t used = 0;
    size_t width = 0;
    for (size_t length; (length = measure_character(string + bytes, &width)) > 0 && used + width <= *columns;) {
        bytes += length;
        used += width;
    }
    *columns = used;
    return bytes;
}

size_t terminal_width(FILE *out)
{
    const char *setting = getenv("COLUMNS");
    long long width = 0;
    struct winsize size;
    if (out != stdout || setting == NULL || !parse_integer(setting, 1, INT32_MAX, &width))
        width = ioctl(fileno(out), TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
    return width > 0 && width < NARROWEST_TERMINAL ? NARROWEST_TERMINAL : (size_t)width;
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

/* The caller frees it. */
__attribute__((format(printf, 1, 0))) static char *format_printable(const char *format, va_list arguments)
{
    char *raw = xvasprintf(format, arguments);
    char *line = printable(raw);
    free(raw);
    return line;
}

/* The bytes of TEXT that go on a line of WIDTH columns: whole words, unless one is too long. */
static size_t fill_line(const char *text, size_t width)
{
    size_t length = printable_prefix(text, &width);
    const char *blank = text[length] != '\0' ? memrchr(text, ' ', length + 1) : NULL;
    return blank != NULL && blank > text ? (size_t)(blank - text) : length;
}

/* LINE is printable, and is freed. */
static void wrap(FILE *out, const char *label, char *line, bool is_bold)
{
    size_t width = terminal_width(out);
    int indent = (int)strlen(label);
    struct text part = {0};
    const char *rest = line;
    do {
        size_t length = width > 0 ? fill_line(rest, width - (size_t)indent) : strlen(rest);
        text_truncate(&part, 0);
        text_printf(&part, "%-*s%.*s", indent, rest == line ? label : "", (int)length, rest);
        print_styled(out, text_string(&part), is_bold);
        rest += length + strspn(rest + length, " ");
    } while (*rest != '\0');
    text_free(&part);
    free(line);
}

void print_wrapped(FILE *out, const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    wrap(out, label, format_printable(format, arguments), false);
    va_end(arguments);
}

void print_line(FILE *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *line = format_printable(format, arguments);
    va_end(arguments);
    print_styled(out, line, false);
    free(line);
}

void print_title(FILE *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    wrap(out, "", format_printable(format, arguments), true);
    va_end(arguments);
}
