/* All that the run tells of one routine. */
#ifndef PAT_TEXT_ROUTINE_H
#define PAT_TEXT_ROUTINE_H

#include "analyzers/model/model.h"
#include "analyzers/model/source_text.h"

#include <stdio.h>

struct routine_request {
    FILE *out;
    const struct model *model;
    struct scope scope;
    const char *label; /* as the qualified key `function` has it */
    uint32_t region;   /* RUN_NONE for code without probes */
    size_t top;
    const struct source_path *sources;
};

/* Its figures by node and thread, its source lines, then its callers, callees and call paths: up to 20 of each, or TOP
 * if that is more. */
void print_routine(struct routine_request request);

#endif
