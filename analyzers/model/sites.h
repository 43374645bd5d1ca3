/* The places to which a pivot books figures: the run's paths, and as many finer ones as a query needs. */
#ifndef PAT_MODEL_SITES_H
#define PAT_MODEL_SITES_H

#include "analyzers/model/model.h"
#include "analyzers/model/query.h"

enum site_kind {
    SITE_PATH,
    SITE_LINE,     /* in the code of a path's own region; beneath that path. Without a location, at no known line */
    SITE_SAMPLED,  /* in other code: a call that only the samples saw */
    SITE_TRANSFER, /* a path's calls with one partner or file; beside that path */
    SITE_TOGGLE
};

/* Any reference may be RUN_NONE. */
struct site {
    uint32_t kind;
    uint32_t parent; /* an earlier site, whose inclusive figures hold this one's */
    uint32_t path, region, location, partner, io_file;
    uint32_t toggle; /* a row of the toggles */
};

struct sample_sites {
    uint32_t count; /* where the samples are counted */
    uint32_t time;  /* where their share of the path's time goes; RUN_NONE in a call of MPI or I/O */
    uint32_t rest;  /* where the time goes that the path's samples do not explain */
};

struct sites {
    ARRAY(struct site) all; /* first the paths, by their own numbers */
    /* For each row of the run's tables. NULL if the query does not read the table, or does not part paths by it. */
    struct sample_sites *of_sample;
    uint32_t *of_message, *of_io, *of_toggle;
};

void sites_build(struct sites *sites, const struct model *model, const struct query *query);
void sites_free(struct sites *sites);

/* Where a site lies in the source; "" and 0 if that is unknown. A whole path lies at its first line. */
const char *site_file(const struct run *run, const struct site *site);
int32_t site_line(const struct run *run, const struct site *site);
/* The row of the sources, if the site is a sampled line; else RUN_NONE. */
uint32_t site_source(const struct run *run, const struct site *site);

#endif
