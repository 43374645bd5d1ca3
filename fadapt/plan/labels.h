/* A procedure's statement labels. */
#ifndef PAT_FADAPT_LABELS_H
#define PAT_FADAPT_LABELS_H

#include "fadapt/plan/planner.h"

/* Step through the labels to which STATEMENT can jump, or which it assigns. *AT begins as NULL. */
bool next_target(const struct statement *statement, const char **at, struct span *digits);

/* Learn what a statement defines and names. All statements are noted before anything else is asked. */
void labels_note(struct planner *planner, uint32_t statement);
/* The statement's label, if any, lies in the region that is open now. */
void labels_place(struct planner *planner, uint32_t statement);
/* Whether a jump leads to the statement. */
bool labels_lead_to(const struct planner *planner, uint32_t statement);
/* An unused label, for lines beside STATEMENT. Without one, the procedure is given up. */
uint32_t labels_fresh(struct planner *planner, uint32_t statement);
void labels_clear(struct planner *planner);

#endif
