/* What changed between two runs. */
#include "analyzers/text/compared.h"
#include "analyzers/text/figures.h"
#include "analyzers/text/report.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Of the old run's time; smaller changes are listed only on request. */
#define LEAST_CHANGE_PERCENT 0.01

static struct phrase size_of(const struct compared_run *run)
{
    size_t threads = run->scope.thread_count;
    struct phrase phrase = threads == run->ranks && threads > 1 ? counted(threads, "rank") : counted(threads, "thread");
    if (threads > run->ranks && run->ranks > 1)
        snprintf(phrase.text, sizeof phrase.text, "%zu threads in %zu ranks", threads, run->ranks);
    return phrase;
}

static void print_run(FILE *out, const char *label, const struct compared_run *run)
{
    print_wrapped(out, label, "%s: %s; %s%s", run->model->path, model_command(run->model), size_of(run).text,
                  run_is_complete(&run->model->run) ? "" : "; incomplete");
}

static struct phrase growth_phrase(double before, double after)
{
    struct phrase phrase = {"-"};
    if (!isnan(growth(before, after)))
        snprintf(phrase.text, sizeof phrase.text, "%+.1f%%", growth(before, after));
    return phrase;
}

static void add_change(struct table *table, const struct comparison *comparison, const struct compared_region *region)
{
    const struct appearance *in = region->in;
    const struct appearance *latest = latest_appearance(comparison, region);
    bool is_in_both = in[0].label != NULL && in[1].label != NULL;
    table_printf(table, "%+.6f", in[1].time - in[0].time);
    table_text(table, is_in_both ? growth_phrase(in[0].time, in[1].time).text : "");
    add_appearance_time(table, &in[0]);
    add_appearance_time(table, &in[1]);
    if (latest->region == NULL)
        table_text(table, "-");
    else if (is_in_both && in[0].calls != in[1].calls)
        table_printf(table, "%" PRIu64 " -> %" PRIu64, in[0].calls, in[1].calls);
    else
        table_printf(table, "%" PRIu64, latest->calls);
    if (is_in_both && strcmp(in[0].label, in[1].label) != 0)
        table_printf(table, "%s (was %s)", in[1].label, in[0].label);
    else
        table_text(table, latest->label);
}

/* True if it marked an estimate. */
static bool print_changes(FILE *out, const struct comparison *comparison, enum change change, double threshold)
{
    static const char *const headings[] = {"Slower", "Faster", "New", "Gone"};
    struct table table = {.width = terminal_width(out)};
    size_t shown = 0;
    size_t hidden = 0;
    double least = threshold < 0 && change <= CHANGE_FASTER ? LEAST_CHANGE_PERCENT : threshold;
    ARRAY_FOR(region, comparison->regions) {
        double size = 100 * fabs(region->in[1].time - region->in[0].time);
        if (region_change(region) != change)
            continue;
        if ((threshold < 0 && shown == MOST_REGIONS) || size < least * comparison->runs[0].time) {
            hidden++;
            continue;
        }
        if (shown++ == 0) {
            TABLE_FIGURE_COLUMNS(&table, "Change (s)", "Percent", "Old (s)", "New (s)", "# calls");
            table_column(&table, "Region", ALIGN_LEFT);
        }
        add_change(&table, comparison, region);
    }
    if (shown + hidden == 0)
        return false;
    fputc('\n', out);
    print_title(out, "%s", headings[change]);
    bool has_estimates = shown > 0 && table_print(&table, out);
    print_unlisted_count(out, hidden, shown == 0);
    return has_estimates;
}

static void print_change_of_whole(FILE *out, const char *label, double before, double after, const char *remark)
{
    print_wrapped(out, label, "%s -> %s (%s)%s", duration(before).text, duration(after).text,
                  growth_phrase(before, after).text, remark);
}

void print_difference(FILE *out, const struct comparison *comparison, double threshold)
{
    const struct compared_run *runs = comparison->runs;
    bool has_threads = runs[0].scope.thread_count > 1 || runs[1].scope.thread_count > 1;
    print_run(out, "Old       ", &runs[0]);
    print_run(out, "New       ", &runs[1]);
    print_change_of_whole(out, "Wall time ", runs[0].elapsed, runs[1].elapsed, "");
    print_change_of_whole(out, "Regions   ", runs[0].time, runs[1].time, has_threads ? ", summed over threads" : "");
    print_wrapped(out, "Compared  ", "each region's %s%s",
                  comparison->datum == DATUM_TIME ? "own time" : "time with all that it calls",
                  has_threads ? ", summed over threads" : "");
    bool has_estimates = false;
    for (enum change change = CHANGE_SLOWER; change < CHANGE_NONE; change++)
        has_estimates |= print_changes(out, comparison, change, threshold);
    print_comparison_notes(out, comparison, has_estimates);
}
