/* The counts of one process's call paths, as rows of a run. */
#ifndef PAT_STORE_SPOOL_COUNTS_H
#define PAT_STORE_SPOOL_COUNTS_H

#include "libpat-c/store/spool_image.h"

/* For the run's last process, after its profile. False sets the image's fault. */
bool spool_add_counts(struct run *run, struct spool_image *image);

#endif
