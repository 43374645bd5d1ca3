#include "analyzers/export/values.h"

#include <inttypes.h>
#include <math.h>

struct phrase exported_datum(const struct pivot *pivot, const struct figures *figures, enum datum_kind datum)
{
    struct phrase phrase = {""};
    double value = pivot_datum(pivot, figures, datum);
    enum datum_unit unit = pivot_unit(pivot, datum);
    if (isnan(value))
        return phrase;
    if (unit == UNIT_COUNT)
        snprintf(phrase.text, sizeof phrase.text, "%" PRIu64, figures_count(figures, datum));
    else if (unit == UNIT_OF_COUNTER)
        snprintf(phrase.text, sizeof phrase.text, "%.15g", value);
    else
        snprintf(phrase.text, sizeof phrase.text, "%.*f", unit == UNIT_PERCENT ? 6 : 9, value);
    return phrase;
}
