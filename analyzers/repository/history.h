/* Following a region through the stored runs of an application, across edits that move or renumber it. */
#ifndef PAT_REPOSITORY_HISTORY_H
#define PAT_REPOSITORY_HISTORY_H

#include "analyzers/repository/database.h"

/* Where a run has the region. */
struct sighting {
    size_t run; /* a row of the runs */
    int64_t region;
};

struct history {
    ARRAY(struct sighting) sightings; /* in the order of the runs */
};

/* RUNS come from catalogue_runs(). In each application, WORD means what it names in the latest run that knows it; that
 * may be several regions. If it names none, this fails the database with a message that suggests another. */
void history_find(struct database *database, const struct answer *runs, const char *word, struct history *history);

#endif
