#include "analyzers/text/figures.h"

#include <inttypes.h>

static const char *mark(struct table *table, bool is_estimated)
{
    table->has_estimates |= is_estimated;
    return is_estimated ? "~" : "";
}

void table_datum(struct table *table, const struct pivot *pivot, const struct figures *figures, enum datum_kind datum)
{
    double value = pivot_datum(pivot, figures, datum);
    bool is_estimated = datum == DATUM_INCL_TIME ? figures->incl_time_is_estimated : figures->time_is_estimated;
    if (datum == DATUM_CALLS)
        table_printf(table, "%" PRIu64, figures->calls);
    else
        table_printf(table, "%s%.*f", mark(table, is_estimated), datum == DATUM_TIME_PERCENT ? 1 : 6, value);
}

void table_standard_columns(struct table *table)
{
    static const char *const titles[] = {"Time (s)", "Percent", "# calls", "Incl. (s)", "Incl./call"};
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        table_column(table, titles[i], ALIGN_RIGHT);
}

void table_standard_cells(struct table *table, const struct pivot *pivot, const struct figures *figures, bool is_sum)
{
    table_datum(table, pivot, figures, DATUM_TIME);
    table_datum(table, pivot, figures, DATUM_TIME_PERCENT);
    table_datum(table, pivot, figures, DATUM_CALLS);
    if (is_sum)
        table_text(table, "");
    else
        table_datum(table, pivot, figures, DATUM_INCL_TIME);
    if (is_sum || figures->calls == 0 || figures->has_workers)
        table_text(table, "");
    else
        table_printf(table, "%s%s", mark(table, figures->incl_time_is_estimated),
                     duration(figures->incl_time / (double)figures->calls).text);
}

void print_estimate_note(FILE *out)
{
    fputs("\n~ Estimated: tiny routines were timed on only some of their calls. Counts are exact.\n"
          "  Run with PAT_RT_EXACT=1 to time every call.\n",
          out);
}
