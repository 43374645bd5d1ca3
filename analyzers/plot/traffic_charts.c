/* ctool's charts, but for the matrix. */
#include "analyzers/plot/bars.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static uint32_t colour_of(enum activity activity)
{
    static const enum colour colours[ACTIVITY_COUNT] = {COLOUR_SKY, COLOUR_ORANGE, COLOUR_PURPLE, COLOUR_OTHER};
    return colour_value(colours[activity]);
}

static void free_series(struct series *series, size_t count)
{
    for (size_t i = 0; i < count; i++)
        free(series[i].values);
}

static bool draw_activities(struct plotter *plotter, const struct traffic *traffic)
{
    struct series series[ACTIVITY_COUNT];
    for (enum activity i = 0; i < ACTIVITY_COUNT; i++) {
        series[i] = (struct series){activity_name(i), colour_of(i), xcalloc(traffic->nodes.count, sizeof(double))};
        for (size_t node = 0; node < traffic->nodes.count; node++)
            series[i].values[node] = traffic->nodes.items[node].of[i];
    }
    struct figure figure;
    figure_start(&figure, plotter, "Time by node");
    draw_stacked_nodes(&figure, series, ACTIVITY_COUNT);
    if (plotter->scope.thread_count > plotter->nodes.count)
        figure_note(&figure, "The time is that of each node's first thread.");
    free_series(series, ACTIVITY_COUNT);
    return figure_finish(&figure);
}

static bool draw_routines(struct plotter *plotter, const struct traffic *traffic)
{
    struct bar bars[MOST_BARS];
    size_t count = 0;
    bool is_seen[ACTIVITY_COUNT] = {0}, has_nodes = plotter->nodes.count > 1;
    for (; count < traffic->routines.count && count < plotter_top(plotter) && count < MOST_BARS; count++) {
        const struct traffic_routine *routine = &traffic->routines.items[count];
        bars[count] = (struct bar){routine->name, traffic_mean(traffic, &routine->time), routine->time.least,
                                   routine->time.most, .colour = colour_of(routine->activity)};
        is_seen[routine->activity] = true;
    }
    struct figure figure;
    figure_start(&figure, plotter, "MPI and I/O routines by time");
    draw_bars(&figure, bars, count,
              (struct axis){has_nodes ? "Time, mean of the nodes" : "Time", .quantity = QUANTITY_SECONDS});
    for (enum activity i = 0; i < ACTIVITY_COUNT; i++) {
        if (is_seen[i])
            figure_key(&figure, colour_of(i), activity_name(i));
    }
    if (has_nodes)
        figure_note(&figure, "Whiskers span the least and the most on a node.");
    return figure_finish(&figure);
}

static bool draw_across_nodes(struct plotter *plotter, const struct traffic *traffic, struct traffic_index *index)
{
    struct series series[MOST_PANELS];
    size_t count = traffic->routines.count < MOST_PANELS ? traffic->routines.count : MOST_PANELS;
    for (size_t i = 0; i < count; i++)
        series[i] = (struct series){traffic->routines.items[i].name, colour_of(traffic->routines.items[i].activity),
                                    xcalloc(plotter->nodes.count, sizeof(double))};
    for (size_t node = 0; node < plotter->nodes.count; node++) {
        struct traffic own = {0};
        traffic_sum(&own, index, &plotter->nodes.items[node], 1);
        ARRAY_FOR(routine, own.routines) {
            for (size_t i = 0; i < count; i++)
                series[i].values[node] += strcmp(routine->name, series[i].name) == 0 ? routine->time.sum : 0;
        }
        traffic_free(&own);
    }
    struct figure figure;
    figure_start(&figure, plotter, "MPI and I/O routines across nodes");
    draw_node_panels(&figure, series, count);
    free_series(series, count);
    return figure_finish(&figure);
}

static struct phrase spell_bin(size_t bin)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    struct phrase phrase = {"0 B"};
    if (bin > 0)
        snprintf(phrase.text, sizeof phrase.text, "%u to under %u %s", 1U << (bin - 1) % 10, 2U << (bin - 1) % 10,
                 units[(bin - 1) / 10]);
    return phrase;
}

/* A message is counted where it is sent, since its receiver has a row for it too. */
static bool draw_sizes(struct plotter *plotter)
{
    struct bar bars[SIZE_BINS] = {0};
    struct phrase names[SIZE_BINS];
    size_t first = SIZE_BINS, end = 0;
    for (size_t i = 0; i < plotter->scope.thread_count; i++) {
        for (size_t k = plotter->scope.threads[i].messages.first; k < plotter->scope.threads[i].messages.end; k++) {
            const struct run_message *row = &plotter->model->run.messages.items[k];
            if (row->direction == TRANSFER_IN || row->direction == TRANSFER_NONE || row->messages == 0 ||
                row->bin >= SIZE_BINS)
                continue;
            bars[row->bin].value += (double)row->messages;
            first = row->bin < first ? row->bin : first;
            end = row->bin >= end ? row->bin + 1 : end;
        }
    }
    if (first >= end)
        return true;
    for (size_t bin = first; bin < end; bin++) {
        names[bin] = spell_bin(bin);
        bars[bin].name = names[bin].text;
        bars[bin].colour = colour_of(ACTIVITY_COMMUNICATION);
    }
    struct figure figure;
    figure_start(&figure, plotter, "Message sizes");
    draw_bars(&figure, bars + first, end - first, (struct axis){.title = "Messages", .quantity = QUANTITY_COUNT});
    figure_note(&figure,
                "Sends, one-sided transfers, and each node's part in a collective. Receives are not counted again.");
    return figure_finish(&figure);
}

bool draw_traffic_charts(struct plotter *plotter)
{
    struct traffic_index index;
    struct traffic traffic = {0};
    traffic_index_build(&index, plotter->model);
    traffic_sum(&traffic, &index, plotter->nodes.items, plotter->nodes.count);
    bool has_calls = traffic.routines.count > 0, done = true;
    if (has_calls || (plotter->model->run.processes.items->profilers & PROFILER_COMMUNICATION) != 0)
        done = draw_activities(plotter, &traffic);
    if (done && has_calls)
        done = draw_routines(plotter, &traffic) &&
               (plotter->nodes.count == 1 || draw_across_nodes(plotter, &traffic, &index)) && draw_sizes(plotter) &&
               draw_matrix(plotter, &traffic);
    traffic_free(&traffic);
    traffic_index_free(&index);
    return done;
}
