/* What a reader must know of a run before trusting its tables. */
#ifndef PAT_TEXT_FACTS_H
#define PAT_TEXT_FACTS_H

#include "analyzers/model/model.h"

#include <stdio.h>

/* The head of every text report: the program, its time and size, how it ended, what the probes cost, what was lost and
 * which regions were left open. NAMES_DATA adds the file that was read. */
void print_facts(FILE *out, const struct model *model, bool names_data);
/* The same for a report on some of the ranks. */
void print_scope_facts(FILE *out, const struct model *model, struct scope scope, bool names_data);

/* A node's title, with its wall time. */
void print_node_title(FILE *out, const struct node *node);

/* Why the run has no regions, and what to do. */
void print_no_regions(FILE *out, const struct model *model);

/* Warnings on standard error; none for a complete run, or one without losses. */
void warn_if_incomplete(const struct model *model);
void warn_of_losses(const struct model *model);
/* The same for RUN's table of losses alone. NAME is what to call the run. */
void warn_of_losses_in(const struct run *run, const char *name);

#endif
