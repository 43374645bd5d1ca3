/* Splices a plan's steps into the source. */
#ifndef PAT_FADAPT_EMIT_H
#define PAT_FADAPT_EMIT_H

#include "fadapt/plan/plan.h"

void emit_instrumented(const struct tree *tree, const struct plan *plan, struct text *output);
void emit_unchanged(const struct source *source, struct text *output);

#endif
