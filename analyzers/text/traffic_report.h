/* ctool's report. */
#ifndef PAT_TEXT_TRAFFIC_REPORT_H
#define PAT_TEXT_TRAFFIC_REPORT_H

#include "analyzers/model/ranks.h"

#include <stdio.h>

struct traffic_view {
    const struct rank_list *nodes; /* each of these gets a section, in place of the summary; NULL for the summary */
    size_t rows;                   /* of each table; 0 leaves it to the report */
    size_t bins;
    bool lists_every_pair;
};

void print_traffic_report(FILE *out, const struct model *model, const struct traffic_view *view);

#endif
