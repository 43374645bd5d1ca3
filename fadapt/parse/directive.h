/* The directives of OpenMP and OpenACC. */
#ifndef PAT_FADAPT_DIRECTIVE_H
#define PAT_FADAPT_DIRECTIVE_H

#include "fadapt/source/card.h"

/* What a directive governs. */
enum shape {
    SHAPE_NOTE,  /* nothing; it may stand among declarations */
    SHAPE_ALONE, /* nothing; it is executed */
    SHAPE_BLOCK,
    SHAPE_LOOP,
    SHAPE_ATOMIC,
    SHAPE_SECTIONS,
    SHAPE_SECTION,
};

enum role {
    ROLE_NONE,
    ROLE_DO,
    ROLE_SECTIONS,
    ROLE_SECTION,
    ROLE_WORKSHARE,
    ROLE_SINGLE,
    ROLE_MASTER,
    ROLE_CRITICAL,
    ROLE_ORDERED,
    ROLE_ATOMIC,
    ROLE_FLUSH,
    ROLE_BARRIER,
    ROLE_TASK,
    ROLE_TASKWAIT,
    ROLE_TASKLOOP,
    ROLE_TASKGROUP,
    ROLE_CANCEL,
    ROLE_DEVICE, /* declares procedures for a device */
    ROLE_SIMD,   /* declares a procedure for SIMD lanes */
    ROLE_COUNT
};

enum {
    TRAIT_TEAM = 1,       /* it starts a team of threads on the host */
    TRAIT_SEALED = 2,     /* no call may be put inside */
    TRAIT_DEVICE = 4,     /* what it calls is compiled for a device */
    TRAIT_TRANSFORMS = 8, /* it makes new loops, which another directive may govern */
};

struct directive {
    const char *name; /* as one would write it */
    enum shape shape;
    enum role role; /* of a combined construct, that of its inner part */
    unsigned traits;
};

/* The directive whose name begins *TEXT, which then moves past it; or NULL. */
const struct directive *directive_find(enum channel channel, const char **text);

#endif
