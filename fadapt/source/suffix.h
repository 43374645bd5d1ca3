/* What a file's suffix tells gfortran. */
#ifndef PAT_FADAPT_SUFFIX_H
#define PAT_FADAPT_SUFFIX_H

#include <stdbool.h>

struct suffix {
    const char *text;   /* with its dot */
    const char *output; /* the same form, not to be preprocessed again */
    bool fixed_form, cpp;
};

/* NULL if PATH is not named like a Fortran source. */
const struct suffix *suffix_of(const char *path);

#endif
