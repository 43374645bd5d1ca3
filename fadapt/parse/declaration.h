/* The few things that fadapt needs from a unit's declarations. */
#ifndef PAT_FADAPT_DECLARATION_H
#define PAT_FADAPT_DECLARATION_H

#include "fadapt/parse/tree.h"

enum {
    FACT_DECLARED = 1,
    FACT_ARRAY = 2,
    FACT_IMPORTED = 4,
    FACT_PRIVATE = 8,
    FACT_PUBLIC = 16,
    FACT_UNSURE = 32, /* said behind !$ */
};

enum implicit {
    IMPLICIT_INHERITED,
    IMPLICIT_NONE,
    IMPLICIT_SOME
};

struct declarations {
    struct intern names;
    ARRAY(unsigned) facts;
    ARRAY(struct span) whole_modules; /* used without ONLY and renames */
    enum implicit implicit;
    bool private_by_default, saves_all;
};

void declarations_read(struct declarations *declarations, const struct tree *tree, const struct node *unit);
void declarations_free(struct declarations *declarations);
unsigned declarations_facts(const struct declarations *declarations, struct span name);

struct use {
    struct span module;
    bool only;
    const char *list; /* of names and renames; may be empty */
};

struct use use_read(const struct statement *statement);

#endif
