/* What a process has said about its SISPROFILING logs, as facts of a run. */
#ifndef PAT_STORE_SIS_SPOOL_FACTS_H
#define PAT_STORE_SIS_SPOOL_FACTS_H

#include "libpat-c/store/spool_image.h"

/* For the run's last process. */
void spool_add_sis_facts(struct run *run, const struct spool_image *image);

#endif
