/* SISPROFILING's logs. Each function has reported an error if it returns false. */
#ifndef PAT_EXPORT_SIS_H
#define PAT_EXPORT_SIS_H

#include "analyzers/export/format.h"

/* A log for each thread, in the job's folder; or one after the other on its stream. Earlier logs move aside. */
bool export_sis(const struct export_job *job);
/* The same in the XML form, for a folder; one document for all threads on a stream. */
bool export_sis_xml(const struct export_job *job);

#endif
