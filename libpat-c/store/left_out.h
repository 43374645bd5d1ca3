/* What PAT_RT_FUNCTION_LIMITS and PAT_RT_RECORD_SSP leave out of a run. Only a reader knows the names of C functions
 * and the numbers of threads. */
#ifndef PAT_STORE_LEFT_OUT_H
#define PAT_STORE_LEFT_OUT_H

#include "libpat-c/store/spool_image.h"

/* Take it out of IMAGE, whose regions and threads have their rows in RUN. */
void leave_out(struct run *run, struct spool_image *image);

#endif
