#include "analyzers/export/escape.h"

#include "analyzers/text/print.h"

#include <stdlib.h>
#include <string.h>

/* The Nth of the SPECIAL characters becomes the Nth of the ESCAPES. */
static void add_escaped(struct text *text, const char *raw, const char *special, const char *const *escapes)
{
    char *safe = printable(raw);
    for (const char *next = safe; *next != '\0';) {
        size_t plain = strcspn(next, special);
        text_add(text, next, plain);
        next += plain;
        if (*next != '\0')
            text_add_string(text, escapes[strchr(special, *next++) - special]);
    }
    free(safe);
}

void add_json_string(struct text *text, const char *raw)
{
    text_add_char(text, '"');
    add_escaped(text, raw, "\"\\<", (const char *const[]){"\\\"", "\\\\", "\\u003c"});
    text_add_char(text, '"');
}

void add_xml_text(struct text *text, const char *raw)
{
    add_escaped(text, raw, "&<>\"'", (const char *const[]){"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"});
}

/* A spreadsheet would run a cell that starts like a formula, and in some countries it parts cells at semicolons. */
void write_cell_text(FILE *out, char separator, const char *raw)
{
    char *text = printable(raw);
    char first = text[strspn(text, " ")];
    bool is_quoted = separator == ',' ? strpbrk(text, ",\";") != NULL : *text == '"';
    if (is_quoted)
        fputc('"', out);
    if (first != '\0' && strchr("=+-@", first) != NULL)
        fputc('\'', out);
    for (const char *next = text; *next != '\0'; next++) {
        if (*next == '"' && is_quoted)
            fputc('"', out);
        fputc_unlocked(*next, out);
    }
    if (is_quoted)
        fputc('"', out);
    free(text);
}
