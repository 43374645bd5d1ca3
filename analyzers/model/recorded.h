/* Whether a run recorded what a query asks for, and else how to record it. */
#ifndef PAT_MODEL_RECORDED_H
#define PAT_MODEL_RECORDED_H

#include "analyzers/model/model.h"
#include "analyzers/model/query.h"

/* Give the query's counters their rows in MODEL, which must outlive it, and set its sort to SORT, or to the first datum
 * if that is NULL. Notes tell why a column will be empty. False: the run lacks something, and an error was reported. A
 * word that is no datum after all ends the command. */
bool query_bind(struct query *query, const struct datum *sort, const struct model *model);

/* For FROM_MESSAGES and FROM_IO: false if the run did not look, so that 0 bytes would be no true figure. */
bool model_has_bytes(const struct model *model, enum datum_source source);

/* False, with an error that names WORD as what needs them, if the run was not sampled. */
bool model_needs_samples(const struct model *model, const char *word);

#endif
