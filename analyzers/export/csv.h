/* A pivot as comma-separated values: a header, then the keys and data of each row. */
#ifndef PAT_EXPORT_CSV_H
#define PAT_EXPORT_CSV_H

#include "analyzers/model/pivot.h"

#include <stdio.h>

void export_csv(FILE *out, const struct pivot *pivot);

#endif
