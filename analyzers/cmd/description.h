/* The option -df, which names SISPROFILING's probes. */
#ifndef PAT_CMD_DESCRIPTION_H
#define PAT_CMD_DESCRIPTION_H

#include "analyzers/model/model.h"

/* Give MODEL's probes the names and places that the RIF at PATH has for their ids. PATH may be NULL. False: an error
 * was reported. */
bool describe_probes(struct model *model, const char *path);

#endif
