/* The plan for one main program or procedure. */
#ifndef PAT_FADAPT_PROCEDURE_H
#define PAT_FADAPT_PROCEDURE_H

#include "fadapt/plan/planner.h"

/* Plan the planner's scope, or record why it is left alone. QUALIFIER goes before the names of its entries. */
void plan_procedure(struct planner *planner, const char *qualifier, enum wish wish);

/* Why STATEMENT may hide something, or NULL. */
const char *statement_obscurity(const struct statement *statement);

#endif
