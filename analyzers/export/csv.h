/* A sheet as comma- or tab-separated values: a header, then the keys and data of each row. */
#ifndef PAT_EXPORT_CSV_H
#define PAT_EXPORT_CSV_H

#include "analyzers/export/format.h"

bool export_csv(const struct export_job *job);
bool export_tsv(const struct export_job *job);

#endif
