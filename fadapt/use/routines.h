/* The routines of several runs, known by what an edit does not change: their qualified name and their file. */
#ifndef PAT_FADAPT_ROUTINES_H
#define PAT_FADAPT_ROUTINES_H

#include "libpat-c/store/run.h"

struct routine {
    const char *name, *file; /* ::GRID::INIT; the path without leading ./ and ../ */
    bool costly;             /* tiny and hot in some run */
    bool needed;             /* some run spent real time in its long calls */
    double calls, seconds;   /* in the run that had the most calls; the seconds are its own */
};

/* A zeroed table is empty. It owns its strings. */
struct routines {
    ARRAY(struct routine) all;
    struct intern keys, strings;
};

/* The number of REGION's routine, which is added if it is new; RUN_NONE if REGION is no Fortran subprogram. */
uint32_t routines_add(struct routines *routines, const struct run_region *region);
void routines_free(struct routines *routines);

#endif
