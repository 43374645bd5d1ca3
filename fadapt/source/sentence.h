/* Statements and directives, each joined from its lines into one normal text, with a map back to the source. */
#ifndef PAT_FADAPT_SENTENCE_H
#define PAT_FADAPT_SENTENCE_H

#include "fadapt/source/card.h"

#define LABEL_MOST 99999

/* In a normal text, this stands for each byte of a character or Hollerith constant. */
#define QUOTED '\''

struct sentence {
    /* Offsets in the source. A sentence that has its lines to itself begins and ends at the start of a line. */
    uint32_t lead; /* the first directive that is tied to it, else START */
    uint32_t start, end;

    uint32_t text, length; /* in the script's text */
    uint32_t label;
    uint8_t channel;
    bool conditional : 1; /* all its lines are behind !$ */
    bool partly_conditional : 1;
    bool after_semicolon : 1;
    bool after_cpp_line : 1;
    bool malformed : 1; /* a bad label, an open string, or a continuation of nothing */
};

/* Which comments count as code or directives. */
struct sentinels {
    bool openmp, openacc, adp;
};

struct script {
    const struct source *source;
    ARRAY(struct sentence) sentences;
    ARRAY(char) text;  /* upper case, without blanks, comments and labels; a NUL follows each sentence */
    uint32_t *origins; /* for each byte of the text */
};

/* Never fails: what is wrong is marked as malformed. */
void script_read(struct script *script, const struct source *source, struct sentinels sentinels);
void script_free(struct script *script);

#define ORIGIN_AFTER_BLANK (1U << 31)

/* In these, AT points into the script's text. */

static inline uint32_t script_origin(const struct script *script, const char *at)
{
    return script->origins[at - script->text.items] & ~ORIGIN_AFTER_BLANK;
}

static inline bool script_after_blank(const struct script *script, const char *at)
{
    return (script->origins[at - script->text.items] & ORIGIN_AFTER_BLANK) != 0;
}

/* Append the text from AT up to END as the user spelled it, on one line. */
void script_spell(const struct script *script, const char *at, const char *end, struct text *spelling);

#endif
