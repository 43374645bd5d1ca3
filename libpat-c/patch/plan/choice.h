/* Which functions the words of -T and -t mean. */
#ifndef PAT_PATCH_CHOICE_H
#define PAT_PATCH_CHOICE_H

#include "libpat-c/patch/plan/program.h"
#include "rif/base/intern.h"

struct candidate {
    const struct object_symbol *function;
    const char *title; /* its name in reports, and its symbol if that differs */
    bool is_fortran;
};

struct skipped {
    const char *title, *reason;
};

struct choice {
    ARRAY(struct candidate) candidates; /* by address */
    ARRAY(struct skipped) skipped;
    struct intern strings;
};

/* WORDS has a name or a /REGEX on each line. A word that means no function of the program's own is skipped. */
struct choice choice_make(const struct program *program, const char *words);

#endif
