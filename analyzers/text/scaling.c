/* How regions scale over several runs. */
#include "analyzers/text/compared.h"
#include "analyzers/text/figures.h"
#include "analyzers/text/report.h"

#include <math.h>

static void add_figure(struct table *table, double value, int decimals, const char *unit)
{
    if (isnan(value))
        table_text(table, "-");
    else
        table_printf(table, "%.*f%s", decimals, value, unit);
}

static void add_gain(struct table *table, const struct comparison *comparison, size_t run, double base, double time)
{
    add_figure(table, speed_up(comparison, run, base, time), 2, "");
    add_figure(table, efficiency(comparison, run, base, time), 0, "%");
}

static void print_sizes(FILE *out, const struct comparison *comparison)
{
    struct table table = {.width = terminal_width(out)};
    TABLE_FIGURE_COLUMNS(&table, "Ranks", "Threads", "Wall time (s)", "Speed-up", "Efficiency");
    table_column(&table, "Run", ALIGN_LEFT);
    for (size_t i = 0; i < comparison->run_count; i++) {
        const struct compared_run *run = &comparison->runs[i];
        table_printf(&table, "%zu", run->ranks);
        table_printf(&table, "%zu", run->scope.thread_count);
        table_printf(&table, "%.6f", run->elapsed);
        add_gain(&table, comparison, i, comparison->runs[0].elapsed, run->elapsed);
        table_printf(&table, "%s%s", run->model->path, run_is_complete(&run->model->run) ? "" : " (incomplete)");
    }
    table_print(&table, out);
}

static void add_scaling(struct table *table, const struct comparison *comparison, const struct compared_region *region)
{
    for (size_t run = 0; run < comparison->run_count; run++) {
        table_printf(table, "%zu", comparison->runs[run].scope.thread_count);
        add_appearance_time(table, &region->in[run]);
        add_gain(table, comparison, run, region->in[0].time, region->in[run].time);
        table_text(table, run == 0 ? latest_appearance(comparison, region)->label : "");
    }
}

static bool reaches(const struct comparison *comparison, const struct compared_region *region, double threshold)
{
    for (size_t run = 0; run < comparison->run_count; run++) {
        if (100 * region->in[run].time >= threshold * comparison->runs[run].elapsed)
            return true;
    }
    return false;
}

void print_scaling(FILE *out, const struct comparison *comparison, double threshold)
{
    print_sizes(out, comparison);
    fputc('\n', out);
    print_wrapped(out, "",
                  "%s scaling of each region's %s, on its slowest thread:", comparison->is_weak ? "Weak" : "Strong",
                  comparison->datum == DATUM_TIME ? "own time" : "inclusive time");
    struct table table = {.width = terminal_width(out)};
    TABLE_FIGURE_COLUMNS(&table, "Threads", "Time (s)", "Speed-up", "Efficiency");
    table_column(&table, "Region", ALIGN_LEFT);
    size_t shown = 0;
    ARRAY_FOR(region, comparison->regions) {
        if (threshold < 0 ? shown == MOST_REGIONS : !reaches(comparison, region, threshold))
            continue;
        add_scaling(&table, comparison, region);
        shown++;
    }
    fputc('\n', out);
    bool has_estimates = table_print(&table, out);
    print_unlisted_count(out, comparison->regions.count - shown, shown == 0);
    print_comparison_notes(out, comparison, has_estimates);
}
