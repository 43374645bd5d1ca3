/* Following the processor's speed. The probes are calibrated in a fraction of a millisecond at the start, when it may
 * be waking from idle or throttled to a tenth. So their costs are scaled to its mean speed over the run. */
#ifndef PAT_CORE_TEMPO_H
#define PAT_CORE_TEMPO_H

#include "libpat-c/store/spool_format.h"

/* The ticks that a fixed piece of work takes now; at least 1. */
uint64_t tempo_read(void);
/* COSTS and the pacing's sample_bias were just measured, while that work took TICKS. */
void tempo_start(struct spool_costs *costs, uint64_t ticks);
/* Take the present speed into those figures. For the program's threads, and safe in a signal handler. */
void tempo_review(void);

#endif
