/* The formats for other programs' viewers; see doc/exports.md. */
#ifndef PAT_EXPORT_VIEWERS_H
#define PAT_EXPORT_VIEWERS_H

#include "analyzers/export/format.h"

bool export_folded(const struct export_job *job);
bool export_callgrind(const struct export_job *job);
bool export_perfetto(const struct export_job *job);
bool export_otf2(const struct export_job *job);

/* Fill PIVOT, which the caller frees, with the times of the job's call paths, each before those beneath it. */
void export_call_tree(const struct export_job *job, struct pivot *pivot);
/* False, with an error reported, if the run logged nothing. Warns if it logged no regions. */
bool export_has_events(const struct export_job *job);
/* What a viewer calls a user event, mark or toggle. The caller frees it. */
char *export_event_name(const struct run_event_type *type);

#endif
