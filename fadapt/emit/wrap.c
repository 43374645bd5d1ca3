#include "fadapt/emit/wrap.h"

#include "fadapt/source/card.h"
#include "fadapt/source/letters.h"

#include <string.h>

#define CONTINUATION_ROOM 1 /* for the ampersand of free form */
#define JOIN_ROOM 4         /* for an escaped character, a quote and // */

struct layout {
    struct writer *writer;
    struct new_line line;
    size_t width, room;
};

static void begin_line(struct layout *layout, bool continued)
{
    struct writer *writer = layout->writer;
    writer_mark(writer, layout->line.at);
    const char *sentinel = (const char *[]){"", "!$", "!$omp"}[layout->line.style];
    size_t start = writer->output->length;
    text_add_string(writer->output, sentinel);
    if (!continued && layout->line.label != 0)
        text_printf(writer->output, "%s%u", *sentinel && !writer->source->fixed_form ? " " : "", layout->line.label);
    while (writer->output->length - start < FIXED_MARGIN - 1)
        text_add_char(writer->output, ' ');
    text_add_char(writer->output, continued ? '&' : ' ');
    layout->room = layout->width - (writer->output->length - start);
}

static void break_line(struct layout *layout)
{
    if (!layout->writer->source->fixed_form)
        text_add_char(layout->writer->output, '&');
    begin_line(layout, true);
}

static void add(struct layout *layout, const char *text, size_t length)
{
    text_add(layout->writer->output, text, length);
    layout->room -= length < layout->room ? length : layout->room;
}

/* The bytes of one character in a constant that QUOTE encloses; 0 at its end. */
static size_t character_length(const struct layout *layout, const char *at, char quote)
{
    if (*at == '\0' || (*at == quote && at[1] != quote))
        return 0;
    return *at == quote || (*at == '\\' && at[1] != '\0' && layout->writer->source->dialect->backslash) ? 2 : 1;
}

static const char *skip_token(const struct layout *layout, const char *at)
{
    if (*at != '\'' && *at != '"')
        return is_name_char(*at) ? skip_name(at) : at + 1;
    char quote = *at++;
    for (size_t length; (length = character_length(layout, at, quote)) != 0;)
        at += length;
    return at + (*at != '\0');
}

static void add_long_constant(struct layout *layout, const char *at)
{
    const char *quote = at++;
    add(layout, quote, 1);
    for (size_t length; (length = character_length(layout, at, *quote)) != 0; at += length) {
        if (layout->room <= JOIN_ROOM) {
            add(layout, quote, 1);
            add(layout, "//", 2);
            break_line(layout);
            add(layout, quote, 1);
        }
        add(layout, at, length);
    }
    add(layout, quote, 1);
}

static void add_token(struct layout *layout, const char *at, size_t length)
{
    if (length > layout->room && layout->room < layout->width - FIXED_MARGIN)
        break_line(layout);
    if (length > layout->room && (*at == '\'' || *at == '"')) {
        add_long_constant(layout, at);
        return;
    }
    while (length > layout->room) {
        size_t part = layout->room;
        add(layout, at, part);
        break_line(layout);
        at += part;
        length -= part;
    }
    add(layout, at, length);
}

void write_statement(struct writer *writer, struct new_line line, const char *text)
{
    struct layout layout = {writer, line, .width = writer_width(writer)};
    layout.width -= writer->source->fixed_form ? 0 : CONTINUATION_ROOM;
    begin_line(&layout, false);
    if (strlen(text) <= layout.room) {
        text_add_string(writer->output, text);
    } else {
        for (const char *end; *text != '\0'; text = end) {
            end = skip_token(&layout, text);
            add_token(&layout, text, (size_t)(end - text));
        }
    }
    writer_end_line(writer);
}
