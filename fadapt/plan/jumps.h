/* Jumps: none may enter a region, and each ends the regions that it leaves. */
#ifndef PAT_FADAPT_JUMPS_H
#define PAT_FADAPT_JUMPS_H

#include "fadapt/plan/planner.h"

/* Record the jumps that a statement makes to labels, from the region that is open now. */
void jumps_note_labelled(struct planner *planner, uint32_t statement);
/* Record a RETURN, EXIT or CYCLE, which goes to a place whose innermost region is TO. */
void jumps_note(struct planner *planner, uint32_t statement, uint32_t to);

/* When the whole procedure has been walked: refuse jumps across a user region's border, drop other regions that a
 * jump enters, and add the ends. */
void jumps_settle(struct planner *planner);

/* Whether lines can be put between the statement's label or IF (...) and its action, with and without OpenMP. */
bool can_reach_action(const struct planner *planner, uint32_t statement);
/* Make jumps to the statement come by the steps that are about to be added at SLOT_ACTION. Call it once. */
void redirect_label(struct planner *planner, uint32_t statement);

#endif
