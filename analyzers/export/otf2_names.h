/* What OTF2 calls PAT's regions and MPI's collectives. */
#ifndef PAT_EXPORT_OTF2_NAMES_H
#define PAT_EXPORT_OTF2_NAMES_H

#include "libpat-c/store/run.h"

#include <otf2/otf2.h>

OTF2_Paradigm otf2_paradigm(const struct run_region *region);
OTF2_RegionRole otf2_role(const struct run_region *region);
/* For a collective that the routine NAME started; by its PATTERN where the name does not tell, as for MPI_Start. */
OTF2_CollectiveOp otf2_operation(const char *name, int64_t pattern);

#endif
