/* What the top of the overview says limits the run. */
#ifndef PAT_PAGE_FINDINGS_H
#define PAT_PAGE_FINDINGS_H

#include "analyzers/page/section.h"

/* A state of the page, which doc/pictures.md describes. Any member but the view may be NULL. */
struct page_link {
    const char *view;
    const char *nodes;   /* such as 0-3,7 */
    const char *routine; /* a region's label */
    const char *path;    /* of labels, such as MAIN/HALO/MPI_Recv */
};

struct page_finding {
    const char *text, *advice; /* the second may be NULL */
    double seconds;            /* summed over the threads concerned */
    struct page_link link;
};

/* Add to the open list of findings. They are shown in this order. */
void put_finding(struct section *section, struct page_finding finding);

#endif
