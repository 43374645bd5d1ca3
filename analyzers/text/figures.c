#include "analyzers/text/figures.h"

#include "analyzers/model/counters.h"
#include "rif/base/path.h"

#include <inttypes.h>
#include <math.h>

static const char *mark(struct table *table, bool is_marked)
{
    table->has_estimates |= is_marked;
    return is_marked ? "~" : "";
}

/* Code that only the samples saw has no calls, and its time is its caller's. */
static bool is_unknown(const struct figures *figures, enum datum_kind datum)
{
    enum datum_source source = datum_traits(datum)->source;
    if (figures->is_measured || source == FROM_SAMPLES)
        return false;
    return source == FROM_TIME ? figures->incl_time == 0 && figures->incl_samples > 0
                               : figures->time_is_sampled || figures->incl_samples > 0;
}

void table_datum(struct table *table, const struct pivot *pivot, const struct figures *figures, enum datum_kind datum)
{
    double value = pivot_datum(pivot, figures, datum);
    enum datum_unit unit = pivot_unit(pivot, datum);
    if (isnan(value) || is_unknown(figures, datum))
        table_text(table, "-");
    else if (unit == UNIT_COUNT)
        table_printf(table, "%" PRIu64, figures_count(figures, datum));
    else if (unit == UNIT_OF_COUNTER)
        table_printf(table, "%s%.15g", count_is_estimate(pivot->model, figures, datum) ? "~" : "", value);
    else if (unit == UNIT_RATE)
        table_printf(table, "%s%.2f", count_is_estimate(pivot->model, figures, datum) ? "~" : "", value);
    else if ((figures->time_is_sampled || pivot->model->is_timed_by_samples) && figures_estimate(figures, datum))
        table_printf(table, "~%.*f", unit == UNIT_PERCENT ? 1 : 6, value);
    else
        table_printf(table, "%s%.*f", mark(table, figures_estimate(figures, datum)), unit == UNIT_PERCENT ? 1 : 6,
                     value);
}

void table_interval(struct table *table, const struct pivot *pivot, const struct figures *figures)
{
    if (figures->samples == 0)
        table_text(table, "");
    else
        table_printf(table, "%.1f-%.1f", pivot_datum(pivot, figures, DATUM_SAMPLE_PERCENT_LOW),
                     pivot_datum(pivot, figures, DATUM_SAMPLE_PERCENT_HIGH));
}

void table_source(struct table *table, const struct pivot *pivot, const struct pivot_row *row)
{
    const struct run *run = &pivot->model->run;
    const struct site *site = pivot_site(pivot, row);
    if (site->region == RUN_NONE) {
        const char *file = site_file(run, site);
        bool names_object = *file == '\0' && site->location != RUN_NONE;
        table_text(table, path_base(names_object ? run->locations.items[site->location].object : file));
        return;
    }
    const struct run_region *region = &run->regions.items[site->region];
    if (*region->file != '\0' && region->line_start > 0)
        table_printf(table, "%s:%d", path_base(region->file), region->line_start);
    else
        table_text(table, path_base(region->file));
}

void table_standard_columns(struct table *table)
{
    TABLE_FIGURE_COLUMNS(table, "Time (s)", "Percent", "# calls", "Incl. (s)", "Incl./call");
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
    fputc('\n', out);
    print_wrapped(out, "~ ", "Estimated: tiny routines were timed on only some calls. Counts are exact.");
    print_wrapped(out, "  ", "Run with PAT_RT_EXACT=1 to time every call.");
}

void print_count_note(FILE *out, const struct pivot *pivot)
{
    bool took_turns = false, were_sampled = false;
    for (size_t i = 0; i < pivot->query.datum_count; i++) {
        enum datum_kind datum = pivot->query.data[i].kind;
        took_turns |= count_took_turns(pivot->model, datum);
        were_sampled |= pivot->total.counts_are_sampled && datum_is_of_events(pivot->model, datum);
    }
    if (took_turns || were_sampled)
        fputc('\n', out);
    if (took_turns)
        print_wrapped(out, "~ ",
                      "Estimated counts: the events took turns on the counters. For exact ones, ask for fewer.");
    if (were_sampled)
        print_wrapped(out, "~ ",
                      "Estimated counts: they were shared out by samples. For exact ones, trace with -T, or build with "
                      "FC=pat_fc.");
}

void print_processor_time_note(FILE *out)
{
    fputc('\n', out);
    print_wrapped(out, "~ ", "Processor time, told from samples: the program entered no instrumented code.");
    print_wrapped(out, "  ", "Build it with FC=pat_fc for counts of calls and measured times.");
}

void print_sampled_note(FILE *out, const struct model *model)
{
    if (model->is_timed_by_samples) {
        print_processor_time_note(out);
    } else {
        fputc('\n', out);
        print_wrapped(out, "~ ", "A region's time is shared among its lines by their samples.");
        print_wrapped(out, "  ", "Its calls stand at its first line; time in libraries or asleep has no line.");
    }
}
