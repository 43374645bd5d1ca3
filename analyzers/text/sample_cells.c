#include "analyzers/text/sample_cells.h"

#include <inttypes.h>
#include <math.h>

void query_add_samples(struct query *query, const struct model *model)
{
    if (model->run.samples.count > 0)
        query->data[query->datum_count++] = (struct datum){DATUM_SAMPLES, "samples"};
}

void table_samples_column(struct table *table, const struct pivot *pivot)
{
    if (query_reads(&pivot->query, FROM_SAMPLES))
        table_column(table, "Samples", ALIGN_RIGHT);
}

static double margin_of(const struct pivot *pivot, const struct figures *figures)
{
    double width =
        pivot_datum(pivot, figures, DATUM_SAMPLE_PERCENT_HIGH) - pivot_datum(pivot, figures, DATUM_SAMPLE_PERCENT_LOW);
    return fmax(width / 2 / 100 * (double)pivot->total.samples, 1);
}

void table_samples_cell(struct table *table, const struct pivot *pivot, const struct figures *figures)
{
    if (!query_reads(&pivot->query, FROM_SAMPLES))
        return;
    /* No margin is wider than that of an even split, so this width lines the counts up. */
    int digits = snprintf(NULL, 0, "%.0f", fmax(sqrt((double)pivot->total.samples), 1));
    if (figures->samples == 0 || figures == &pivot->total)
        table_printf(table, "%" PRIu64 "     %*s", figures->samples, digits, "");
    else
        table_printf(table, "%" PRIu64 " +/- %-*.0f", figures->samples, digits, margin_of(pivot, figures));
}
