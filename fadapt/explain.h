/* -explain: what a file's plan measures, and what it leaves alone. */
#ifndef PAT_FADAPT_EXPLAIN_H
#define PAT_FADAPT_EXPLAIN_H

#include "fadapt/plan/plan.h"

#include <stdio.h>

/* Print one line for each region and each omission, by file and line, in one piece. */
void explain(const struct plan *plan, FILE *stream);

#endif
