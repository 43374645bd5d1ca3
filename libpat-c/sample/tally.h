/* The samples of all threads, counted in the spool by call path and address. */
#ifndef PAT_SAMPLE_TALLY_H
#define PAT_SAMPLE_TALLY_H

#include "libpat-c/store/spool_sample_format.h"

#include <stdbool.h>

/* Make room for SAMPLES new combinations of path and address, and more if they have been coming fast. */
void tally_supply(size_t samples);

/* Add SAMPLE's count to the entry for its node, task, object and address. Only the sampled thread may call this; it is
 * safe in a signal handler. False if there is no room. */
bool tally_add(const struct spool_sample *sample);

/* The samples of TASK from before its first probe belong to NODE. */
void tally_claim(uint32_t task, const struct spool_node *node);

/* Set all counts to 0. */
void tally_reset(void);

#endif
