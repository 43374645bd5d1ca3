/* The fields of one physical line, in either source form. */
#ifndef PAT_FADAPT_CARD_H
#define PAT_FADAPT_CARD_H

#include "fadapt/source/source.h"

/* Columns before the statement field of fixed form. */
#define FIXED_MARGIN 6

enum channel {
    CHANNEL_COMMENT,
    CHANNEL_CODE,
    CHANNEL_OMP,
    CHANNEL_ACC,
    CHANNEL_ADP,
    CHANNEL_HINT, /* a compiler directive that must stay next to its loop */
    CHANNEL_CPP,  /* a conditional or definition that no preprocessor has seen */
};

struct card {
    enum channel channel;
    bool conditional;      /* code behind OpenMP's !$ */
    const char *from, *to; /* the text after any sentinel, label field and continuation mark of fixed form */
    /* Fixed form only: */
    const char *margin; /* the label field, after any sentinel */
    bool continues;
    bool bad_label;
    unsigned label;
};

/* LINE ends with LF at END. */
struct card card_read(const struct source *source, const char *line, const char *end);
struct card card_of_line(const struct source *source, size_t index);

/* If CARD is an INCLUDE line, the name in it, which the caller frees; else NULL. */
char *card_included_name(const struct source *source, const struct card *card);

#endif
