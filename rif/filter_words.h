/* The words of a filter file, line by line. Private to the filter. */
#ifndef PAT_RIF_FILTER_WORDS_H
#define PAT_RIF_FILTER_WORDS_H

#include "rif/base/message.h"
#include "rif/base/text.h"

struct filter_words {
    const char *next, *line_start;
    struct place place; /* of the last word */
    struct text word;   /* without its quotes */
    bool quoted;
    bool failed; /* an error was reported */
};

/* TEXT holds no NUL, and outlives the result, whose WORD the caller frees. */
struct filter_words filter_words_start(const char *origin, const char *text);
/* False at the end of the line, and after an error. */
bool filter_next_word(struct filter_words *words);
/* False at the end of the text, and after an error. */
bool filter_next_line(struct filter_words *words);

#endif
