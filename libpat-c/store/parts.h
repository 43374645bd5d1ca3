/* Which profilers' data a spool gives: those that ran and were not dumped elsewhere, or the one that is being dumped.
 */
#ifndef PAT_STORE_PARTS_H
#define PAT_STORE_PARTS_H

#include "libpat-c/store/spool_image.h"

/* Take out of IMAGE what does not belong in the run's result or, unless DUMP is 0, in a dump of that profiler. */
void parts_select(struct spool_image *image, uint32_t dump);

/* Add the facts about switches and dumps for the last process of RUN. */
void parts_add_facts(struct run *run, const struct spool_image *image, uint32_t dump);

/* Up to the image's last tick. */
struct missed_switches parts_missed_by(const struct spool_image *image, const struct spool_thread *thread);

#endif
