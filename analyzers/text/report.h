/* The text reports of pat_report, each under the run's facts. */
#ifndef PAT_TEXT_REPORT_H
#define PAT_TEXT_REPORT_H

#include "analyzers/model/pivot.h"

#include <stdio.h>

void print_pivot_report(FILE *out, const struct pivot *pivot);

#endif
