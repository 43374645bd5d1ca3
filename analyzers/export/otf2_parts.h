/* The parts of an OTF2 export. Regions are numbered as the model's labels, parameters as the event types and
 * communicators as their rows. One more communicator, the whole job, stands in for any that the run does not describe.
 */
#ifndef PAT_EXPORT_OTF2_PARTS_H
#define PAT_EXPORT_OTF2_PARTS_H

#include "analyzers/export/format.h"

#include <otf2/otf2.h>

/* A thread, or a rank of which nothing is exported but which communicators need. */
struct otf2_location {
    uint32_t pe, number;
    uint32_t thread; /* a row of the run's threads, or RUN_NONE */
    uint64_t event_count;
};

struct otf2_export {
    const struct export_job *job;
    OTF2_Archive *archive;
    ARRAY(struct otf2_location) locations; /* sorted by pe and number; every pe has one with number 0 */
    uint32_t pe_count;
    uint64_t last_time;
};

static inline OTF2_LocationRef otf2_location_id(const struct otf2_location *location)
{
    return (uint64_t)location->number << 32 | location->pe;
}

/* In this order. A call of the library that fails does not return. False: the trace is damaged, and an error was
 * reported. */
bool otf2_write_events(struct otf2_export *otf2);
void otf2_write_definitions(struct otf2_export *otf2);

#endif
