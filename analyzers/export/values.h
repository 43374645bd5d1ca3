/* A pivot's figures as the table formats write them. */
#ifndef PAT_EXPORT_VALUES_H
#define PAT_EXPORT_VALUES_H

#include "analyzers/model/pivot.h"
#include "analyzers/text/print.h"

/* A plain number, with seconds to the nanosecond; empty if it was not recorded. */
struct phrase exported_datum(const struct pivot *pivot, const struct figures *figures, enum datum_kind datum);

#endif
