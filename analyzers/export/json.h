/* A sheet as one JSON object: the facts of its runs, its columns, an object for each row, and the total. */
#ifndef PAT_EXPORT_JSON_H
#define PAT_EXPORT_JSON_H

#include "analyzers/export/format.h"

bool export_json(const struct export_job *job);

#endif
