/* etool's charts: the timeline and the toggles. */
#include "analyzers/model/order.h"
#include "analyzers/model/toggles.h"
#include "analyzers/plot/bars.h"
#include "analyzers/plot/timeline_chart.h"
#include "analyzers/plot/timeline_pixels.h"
#include "analyzers/text/event_list.h"
#include "rif/base/message.h"

#include <math.h>
#include <string.h>

enum {
    SPANS_A_ROW = 64 * TIMELINE_COLUMNS,
    MOST_SPANS = 2000000,
    MOST_MESSAGES = 10000
};

struct spread {
    struct bar bar;
    size_t nodes;
};

typedef ARRAY(struct spread) spread_list;

static void add_toggle(spread_list *spreads, struct intern *labels, const struct toggle *toggle)
{
    uint32_t number = intern_add(labels, toggle->label, strlen(toggle->label));
    if (number >= spreads->count)
        ARRAY_PUSH(*spreads,
                   (struct spread){{toggle->label, .least = INFINITY, .colour = colour_value(COLOUR_SKY)}, 0});
    struct spread *spread = &spreads->items[number];
    spread->bar.value += (toggle->total - spread->bar.value) / (double)++spread->nodes;
    spread->bar.least = fmin(spread->bar.least, toggle->total);
    spread->bar.most = fmax(spread->bar.most, toggle->total);
}

static int compare_spreads(const void *left, const void *right)
{
    const struct spread *one = left, *other = right;
    return ORDER(other->bar.value, one->bar.value);
}

static bool draw_spreads(struct plotter *plotter, spread_list *spreads)
{
    struct bar bars[MOST_BARS];
    size_t count = spreads->count < MOST_BARS ? spreads->count : MOST_BARS;
    bool has_nodes = plotter->nodes.count > 1;
    qsort(spreads->items, spreads->count, sizeof *spreads->items, compare_spreads);
    for (size_t i = 0; i < count; i++)
        bars[i] = spreads->items[i].bar;
    struct figure figure;
    figure_start(&figure, plotter, "Toggles");
    draw_bars(&figure, bars, count,
              (struct axis){has_nodes ? "Time on in the whole run, mean of the nodes" : "Time on in the whole run",
                            .quantity = QUANTITY_SECONDS});
    if (has_nodes)
        figure_note(&figure, "Of the nodes that have the toggle. Whiskers span the least and the most.");
    if (count < spreads->count)
        figure_note(&figure, "These are the longest of %zu.", spreads->count);
    return figure_finish(&figure);
}

static bool draw_toggles(struct plotter *plotter)
{
    const struct model *model = plotter->model;
    struct toggle_list *lists = toggles_by_node(model);
    struct intern labels = {0};
    spread_list spreads = {0};
    for (size_t i = 0; i < model->nodes.count; i++) {
        if (!rank_list_has(plotter->hardcopy->ranks, model->nodes.items[i].pe))
            continue;
        ARRAY_FOR(toggle, lists[i].toggles)
            add_toggle(&spreads, &labels, toggle);
    }
    bool done = spreads.count == 0 || draw_spreads(plotter, &spreads);
    ARRAY_FREE(spreads);
    intern_free(&labels);
    toggles_free(lists, model);
    return done;
}

bool draw_event_charts(struct plotter *plotter)
{
    size_t spans = SPANS_A_ROW * plotter->scope.thread_count;
    struct timeline timeline;
    bool done = timeline_build(&timeline, plotter->model, plotter->scope, plotter->hardcopy->window,
                               (struct timeline_budget){spans < MOST_SPANS ? spans : MOST_SPANS, MOST_MESSAGES}) &&
                (timeline_is_empty(&timeline) || draw_timeline(plotter, &timeline));
    timeline_free(&timeline);
    warn_of_dropped_events(plotter->model);
    bool has_timeline = plotter->files_written > 0;
    done = done && draw_toggles(plotter);
    if (done && !has_timeline && plotter->files_written > 0)
        report_warning("%s: there is no timeline, since these nodes logged no events in that time",
                       plotter->model->path);
    return done;
}
