/* Reading a run that can be trusted, from any of its forms. */
#ifndef PAT_STORE_LOAD_H
#define PAT_STORE_LOAD_H

#include "libpat-c/store/spool.h"

/* Fill the empty RUN from the result, spool or SISPROFILING logs at PATH, and check that it keeps the rules of run.h.
 * DESTINATION, which may be NULL, is filled for a spool only. False: an error was reported. The caller frees RUN either
 * way. */
bool run_load(const char *path, struct run *run, struct spool_destination *destination);

#endif
