#include "analyzers/text/report.h"

#include "analyzers/text/facts.h"
#include "analyzers/text/figures.h"
#include "analyzers/text/pivot_table.h"

enum {
    ROUTINES_ALONE = 20,
    ROUTINES_AMONG_SECTIONS = 10
};

void print_pivot_report(FILE *out, const struct pivot *pivot)
{
    print_scope_facts(out, pivot->model, pivot->scope, true);
    if (pivot->rows.count > 0 || model_has_figures(pivot->model))
        print_pivot_table(out, pivot);
    if (!pivot->model->is_instrumented && !pivot->model->is_timed_by_samples &&
        !query_has_key(&pivot->query, KEY_TOGGLE))
        print_no_regions(out, pivot->model);
}

static void add_sum(struct table *table, const struct pivot *pivot, const char *name, const struct figures *figures)
{
    table_text(table, name);
    table_standard_cells(table, pivot, figures, true);
    table_end_row(table);
}

static void add_sampled(struct table *table, const struct pivot *pivot, const struct figures *figures)
{
    table_datum(table, pivot, figures, DATUM_TIME);
    table_datum(table, pivot, figures, DATUM_TIME_PERCENT);
    table_datum(table, pivot, figures, DATUM_SAMPLES);
    table_interval(table, pivot, figures);
}

static void add_routine_columns(struct table *table, bool is_sampled)
{
    static const char *const titles[] = {"Time (s)", "Percent", "Samples", INTERVAL_TITLE};
    table_column(table, "Routine", ALIGN_LEFT);
    for (size_t i = 0; is_sampled && i < COUNT_OF(titles); i++)
        table_column(table, titles[i], ALIGN_RIGHT);
    if (!is_sampled) {
        table_standard_columns(table);
        table_may_drop_column(table);
    }
    table_column(table, "Source", ALIGN_LEFT);
    table_may_drop_column(table);
}

static void add_routine(struct table *table, const struct pivot *pivot, const struct pivot_row *row)
{
    table_text(table, pivot_name(pivot, row, 0));
    if (pivot->model->is_timed_by_samples)
        add_sampled(table, pivot, &row->figures);
    else
        table_standard_cells(table, pivot, &row->figures, false);
    table_source(table, pivot, row);
}

static void add_sampled_sum(struct table *table, const struct pivot *pivot, const char *name,
                            const struct figures *figures)
{
    table_text(table, name);
    table_datum(table, pivot, figures, DATUM_TIME);
    table_datum(table, pivot, figures, DATUM_TIME_PERCENT);
    table_datum(table, pivot, figures, DATUM_SAMPLES);
    table_end_row(table);
}

/* True if it marked an estimate. */
static bool print_routines(FILE *out, const struct pivot *pivot, size_t most)
{
    bool is_sampled = pivot->model->is_timed_by_samples;
    struct table table = {.width = terminal_width(out)};
    add_routine_columns(&table, is_sampled);
    struct figures rest = {0};
    size_t count = 0;
    ARRAY_FOR(row, pivot->rows) {
        if (row->figures.time == 0 && !row->figures.is_measured)
            continue;
        if (count++ < most)
            add_routine(&table, pivot, row);
        else
            figures_add(&rest, &row->figures);
    }
    if (count > most)
        (is_sampled ? add_sampled_sum : add_sum)(&table, pivot, counted(count - most, "other").text, &rest);
    table_start_totals(&table);
    (is_sampled ? add_sampled_sum : add_sum)(&table, pivot, "Total", &pivot->total);
    fputc('\n', out);
    return table_print(&table, out);
}

static void print_hints(const struct report *report)
{
    const struct run *run = &report->model->run;
    struct text hints = {0};
    text_add_string(&hints, "pat_report -b calltree, --call-graph");
    if (run->samples.count > 0)
        text_add_string(&hints, ", --source");
    if (report->scope.thread_count > 1)
        text_printf(&hints, ", -b function,%s", report->model->nodes.count > 1 ? "pe" : "thread");
    if (run->toggles.count > 0)
        text_add_string(&hints, ", -b toggle");
    if (run->messages.count > 0)
        text_add_string(&hints, "; ctool -p");
    fputc('\n', report->out);
    print_wrapped(report->out, "Next: ", "%s", text_string(&hints));
    text_free(&hints);
}

static void print_sections(const struct report *report, bool is_summary)
{
    const struct model *model = report->model;
    print_scope_facts(report->out, model, report->scope, !is_summary);
    if (!model_has_figures(model)) {
        print_no_regions(report->out, model);
        return;
    }
    struct query query = {.keys = {{.kind = KEY_FUNCTION}}, .key_count = 1, .qualified = true, .sort = DATUM_TIME};
    struct pivot routines;
    pivot_start(&routines, model, &query);
    pivot_sum(&routines, report->scope, NULL);
    bool is_alone = !is_summary && model->run.samples.count == 0 && report->scope.thread_count == 1;
    bool has_estimates = print_routines(report->out, &routines, is_alone ? ROUTINES_ALONE : ROUTINES_AMONG_SECTIONS);
    if (!is_summary) {
        print_hottest_lines(report);
        print_traffic_summary(report);
        print_imbalance(report, &routines);
    }
    if (has_estimates)
        print_estimate_note(report->out);
    if (model->is_timed_by_samples)
        print_sampled_note(report->out, model);
    else if (!model->is_instrumented)
        print_no_regions(report->out, model);
    if (!is_summary)
        print_hints(report);
    pivot_free(&routines);
}

bool print_overview(const struct report *report)
{
    print_sections(report, false);
    return true;
}

bool print_summary(const struct report *report)
{
    print_sections(report, true);
    return true;
}
