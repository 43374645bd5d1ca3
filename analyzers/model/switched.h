/* For how long the figures of a profiler that was switched were gathered. */
#ifndef PAT_MODEL_SWITCHED_H
#define PAT_MODEL_SWITCHED_H

#include "libpat-c/store/run.h"

/* For each process, the seconds for which PROFILER was on; negative if it was never switched. The caller frees them. */
double *switched_seconds(const struct run *run, enum run_profiler profiler);

/* Give a dump of one phase the wall time of that phase. One of events keeps the run's, by which they are dated. */
void switched_narrow_dump(struct run *run);

#endif
