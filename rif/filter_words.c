#include "rif/filter_words.h"

#include "rif/base/memory.h"
#include "rif/filter.h"

#include <string.h>

#define LINE_ENDS "\r\n"

/* Editors and word processors put some of these where the user meant a blank. */
static size_t separator_length(const char *at)
{
    static const char *const separators[] = {
        " ", "\t", ",", "\f", "\x1a", UTF8_NO_BREAK_SPACE, "\xe2\x80\x8b", UTF8_BYTE_ORDER_MARK};
    for (size_t i = 0; i < COUNT_OF(separators); i++)
        if (starts_with(at, separators[i]))
            return strlen(separators[i]);
    return 0;
}

static bool ends_line(char c)
{
    return c == '\0' || strchr(LINE_ENDS, c) != NULL;
}

struct filter_words filter_words_start(const char *origin, const char *text)
{
    text += byte_order_mark_length(text);
    return (struct filter_words){.next = text, .line_start = text, .place = {origin, 1, 1}};
}

static bool read_word(struct filter_words *words)
{
    char quote = '\0';
    for (; !ends_line(*words->next) && (quote || separator_length(words->next) == 0); words->next++) {
        char c = *words->next;
        if (quote ? c == quote : c == '"' || c == '\'') {
            quote = (char)(quote ? '\0' : c);
            words->quoted = true;
            continue;
        }
        if (c == '#' && !quote)
            break;
        text_add_char(&words->word, c);
        if (c == '\\' && !ends_line(words->next[1]))
            text_add_char(&words->word, *++words->next);
    }
    if (quote)
        return report_error_at(words->place, "this quotation is not closed; add a %c on the same line", quote);
    if (words->word.length > FILTER_PATTERN_BYTES_LIMIT)
        return report_error_at(words->place, "this word is over the limit of %u bytes; shorten it with *",
                               FILTER_PATTERN_BYTES_LIMIT);
    return words->word.length > 0 || report_error_at(words->place, "this pattern is empty; remove it");
}

bool filter_next_word(struct filter_words *words)
{
    for (size_t length; (length = separator_length(words->next)) > 0;)
        words->next += length;
    if (words->failed || ends_line(*words->next) || *words->next == '#' || *words->next == '!')
        return false;
    words->place.column = (unsigned)(words->next - words->line_start) + 1;
    words->quoted = false;
    text_truncate(&words->word, 0);
    words->failed = !read_word(words);
    return !words->failed;
}

bool filter_next_line(struct filter_words *words)
{
    words->next += strcspn(words->next, LINE_ENDS);
    if (words->failed || *words->next == '\0')
        return false;
    words->next += starts_with(words->next, "\r\n") ? 2 : 1;
    words->line_start = words->next;
    words->place.line++;
    return true;
}
