/* One self-contained HTML page on a run: the scripts and styles of web/, and a section of data for each subject. */
#ifndef PAT_PAGE_PAGE_H
#define PAT_PAGE_PAGE_H

#include "analyzers/model/model.h"
#include "analyzers/model/source_text.h"

#include <stdio.h>

struct page {
    const struct model *model;
    struct scope scope;                    /* the ranks that the page holds; never only some threads of a rank */
    struct window window;                  /* of the events; the figures are of the model's own window */
    const char *view;                      /* on which it opens: the id of a view in web/ */
    const struct source_path *source_path; /* or NULL */
    const struct model *earlier;           /* a run to compare with, or NULL */
    struct scope earlier_scope;
};

/* False: an error was reported. The caller looks for errors of OUT. */
bool page_write(FILE *out, const struct page *page);

#endif
