#include "analyzers/text/report.h"

#include "analyzers/text/facts.h"
#include "analyzers/text/pivot_table.h"

void print_pivot_report(FILE *out, const struct pivot *pivot)
{
    print_facts(out, pivot->model, true);
    if (pivot->rows.count > 0)
        print_pivot_table(out, pivot);
    if (pivot->rows.count == 0 || !pivot->model->is_instrumented)
        print_no_regions(out, pivot->model);
}
