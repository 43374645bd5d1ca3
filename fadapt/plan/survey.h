/* Facts about a whole file that bear on each of its procedures. */
#ifndef PAT_FADAPT_SURVEY_H
#define PAT_FADAPT_SURVEY_H

#include "fadapt/parse/tree.h"

struct survey {
    bool mentions_dalib, mentions_pat, assigns_bit_size;
    bool has_adp;           /* directives that are obeyed */
    char *temporary_prefix; /* begins no name in the file */
    struct intern device_procedures, simd_procedures;
};

void survey_make(struct survey *survey, const struct tree *tree);
void survey_free(struct survey *survey);

/* Why the procedure NAME cannot call the runtime, or NULL. */
const char *survey_hindrance(const struct survey *survey, struct span name);

/* Whether TEXT stands anywhere in these statements. */
bool extent_holds(const struct tree *tree, struct extent extent, const char *text);

#endif
