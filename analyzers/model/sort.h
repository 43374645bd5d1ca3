/* The order of a pivot's rows, as pivot_sum() promises it. */
#ifndef PAT_MODEL_SORT_H
#define PAT_MODEL_SORT_H

#include "analyzers/model/pivot.h"

void sort_rows(struct pivot *pivot);

#endif
