/* Several runs as one model, in which each is a part. It has no events. */
#ifndef PAT_MODEL_SUM_H
#define PAT_MODEL_SUM_H

#include "analyzers/model/model.h"

/* Add a copy of PART to SUM, which starts zeroed. After the last one, call model_index(). */
void model_add(struct model *sum, const struct model *part);

#endif
